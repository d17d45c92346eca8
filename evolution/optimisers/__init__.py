"""Optimisers: one file for each. They hand out genomes and take back fitnesses."""

from evolution.optimisers.anneal import AnnealStage
from evolution.optimisers.ascent import AscentStage
from evolution.optimisers.body_stages import BodiesStage, PolishStage, ReshapeStage
from evolution.optimisers.cma import CmaStage
from evolution.optimisers.ga import GaStage
from evolution.optimisers.map_elites import MapElitesStage
from evolution.optimisers.nsga2 import Nsga2Stage
from evolution.optimisers.ppo import PpoStage
from evolution.optimisers.random_search import RandomStage
from evolution.optimisers.stages import Stage
from storage.registry import Registry

STAGES: Registry[Stage] = Registry(
    "optimiser",
    Stage,
    "method",
    [
        RandomStage,
        GaStage,
        AscentStage,
        AnnealStage,
        CmaStage,
        MapElitesStage,
        Nsga2Stage,
        PpoStage,
        BodiesStage,
        ReshapeStage,
        PolishStage,
    ],
)
