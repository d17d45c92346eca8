"""Evolve gaits for 2D hinge-jointed creatures. Only the names in `__all__` are public.

They are imported on first use, so that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING, Any

from evogait.notebook import register_displays
from evogait.shadowing import check_package_names

check_package_names()
importlib.import_module("evogait.environments.gymnasium_ids").register_environments()
register_displays()

if TYPE_CHECKING:
    from creatures.creature import Creature as Creature
    from evogait.animating import animate as animate
    from evogait.evolving import evolve as evolve
    from evogait.evolving import history as history
    from evogait.evolving import refine as refine
    from evogait.evolving import resume as resume
    from evogait.evolving import train as train
    from evogait.loading import import_mjcf as import_mjcf
    from evogait.loading import load_champion as load_champion
    from evogait.loading import load_config as load_config
    from evogait.loading import load_creature as load_creature
    from evogait.playing import play as play
    from evogait.plotting import plot as plot
    from evogait.plugins.contract import check_plugin as check_plugin
    from evogait.plugins.controller import Controller as Controller
    from evogait.plugins.controller import Gene as Gene
    from evogait.plugins.optimiser import Optimiser as Optimiser
    from evogait.plugins.registration import load_plugins as load_plugins
    from evogait.plugins.registration import loaded_plugins as loaded_plugins
    from evogait.plugins.registration import register as register
    from evogait.scoring import Scorer as Scorer
    from evogait.scoring import analyse_gait as analyse_gait
    from evogait.scoring import evaluate as evaluate
    from evogait.scoring import trace as trace
    from evogait.spawning import Actor as Actor
    from evogait.spawning import spawn as spawn
    from evogait.studying import Study as Study
    from evogait.studying import study as study
    from evogait.viewing import replay as replay
    from evolution.analysis.assessment import Assessment as Assessment
    from evolution.analysis.gait import Gait as Gait
    from evolution.champion import Champion as Champion
    from evolution.config import Config as Config
    from evolution.evaluation import Evaluation as Evaluation
    from evolution.runs.outcomes import Interrupted as Interrupted
    from evolution.runs.outcomes import Progress as Progress
    from evolution.runs.outcomes import Run as Run
    from evolution.runs.zoo import ZooMember as ZooMember
    from kinematics.inverse_kinematics import InverseKinematics as InverseKinematics
    from kinematics.inverse_kinematics import Solution as Solution
    from storage.errors import InputError as InputError
    from worlds.audit import Audit as Audit
    from worlds.tasks.task import Task as Task
    from worlds.terms import FitnessTerm as FitnessTerm
    from worlds.trace import Trace as Trace

_PUBLIC = {
    "creatures.creature": ["Creature"],
    "evogait.animating": ["animate"],
    "evogait.evolving": ["evolve", "history", "refine", "resume", "train"],
    "evogait.loading": ["import_mjcf", "load_champion", "load_config", "load_creature"],
    "evogait.playing": ["play"],
    "evogait.plotting": ["plot"],
    "evogait.plugins.contract": ["check_plugin"],
    "evogait.plugins.controller": ["Controller", "Gene"],
    "evogait.plugins.optimiser": ["Optimiser"],
    "evogait.plugins.registration": ["load_plugins", "loaded_plugins", "register"],
    "evogait.scoring": ["Scorer", "analyse_gait", "evaluate", "trace"],
    "evogait.spawning": ["Actor", "spawn"],
    "evogait.studying": ["Study", "study"],
    "evogait.viewing": ["replay"],
    "evolution.analysis.assessment": ["Assessment"],
    "evolution.analysis.gait": ["Gait"],
    "evolution.champion": ["Champion"],
    "evolution.config": ["Config"],
    "evolution.evaluation": ["Evaluation"],
    "evolution.runs.outcomes": ["Interrupted", "Progress", "Run"],
    "evolution.runs.zoo": ["ZooMember"],
    "kinematics.inverse_kinematics": ["InverseKinematics", "Solution"],
    "storage.errors": ["InputError"],
    "worlds.audit": ["Audit"],
    "worlds.tasks.task": ["Task"],
    "worlds.terms": ["FitnessTerm"],
    "worlds.trace": ["Trace"],
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    """Import a public name from its module, when it is asked for."""
    if name not in _HOMES:
        raise AttributeError(f"module 'evogait' has no attribute '{name}'")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(__all__)
