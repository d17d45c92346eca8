"""A lane's bits depend on its own trial alone, and its arithmetic is accurate."""

import hashlib
import math
import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evogait
from numerics import elementary
from numerics.lane_types import NATIVE_WIDTH
from numerics.lanes import WIDTH, Lanes
from tests.support import QUICK, ROOT
from worlds import engines
from worlds.engines import same_tallies
from worlds.lane_simulator import LaneSimulator
from worlds.simulator import Simulator

ROUGH = {"world": {"wind": 5, "terrain": {"slope": 4, "hill_height": 0.1, "roughness": 0.02}}}
ON_ANY_GROUND = "luxo", "crawler", "biped", "jansen"
TARGETS = {"nehalem": ("+sse4.2", 4)}
if NATIVE_WIDTH == WIDTH:  # this processor has AVX-512, so AVX2 is another instruction set too
    TARGETS["haswell"] = "+avx2", WIDTH // 2


def simulator(name, overrides=(), engine="compiled"):
    return Simulator(evogait.load_config(name, overrides=overrides), engine)


def genomes_of(sim, count):
    return sim.controller.genes.random(np.random.default_rng(0), count)


def changed(model, table, **factors):
    rows = getattr(model, table).copy()
    for name, factor in factors.items():
        rows[name] *= factor
    return model._replace(**{table: rows})


@settings(max_examples=20)
@given(
    st.sampled_from([*ON_ANY_GROUND, "fish-chase", "dog-hurdles", "bird"]),
    st.booleans(),
    st.randoms(),
)
def test_a_lane_does_not_depend_on_its_neighbours_even_if_they_blow_up(name, rough, random):
    sim = simulator(name, ROUGH if rough and name in ON_ANY_GROUND else ())
    lanes, trials, genomes = LaneSimulator(sim), sim.trials([1], 1.5, count=2), genomes_of(sim, 50)
    usual = lanes.run(genomes, trials).tallies
    order = random.sample(range(len(genomes)), random.randint(2, len(genomes)))
    broken = np.arange(len(order)) % 5 == 0
    bodies = [changed(sim.model, "links", mass=math.nan if bad else 1) for bad in broken]
    shuffled = lanes.run(genomes[order], trials, bodies).tallies
    assert shuffled["blew_up"][broken].all() and not usual["blew_up"].any()
    assert same_tallies(shuffled[~broken], usual[order][~broken])


def test_each_lane_has_its_own_masses_and_lengths():
    def sled(length, mass):
        links = [
            {"name": "a", "from": [0, 0.02], "to": [length, 0.02], "mass": mass},
            {"name": "b", "from": [length, 0.02], "to": [2 * length, 0.1], "mass": 0.3},
        ]
        body = {"links": links, "joints": [{"parent": "a", "child": "b"}]}
        body["actuators"] = [{"joint": "b", "kd": 0.001, "max_torque": 0.5}]  # not sized to it
        return Simulator(evogait.load_config("sine", creature=body))

    sims = [sled(0.2, 0.5), sled(0.3, 0.5), sled(0.2, 1.5)]
    genome, trials = genomes_of(sims[0], 1), sims[0].trials([1], 2.0, count=1)
    bodies = [sim.model for sim in sims]
    together = LaneSimulator(sims[0]).run(np.repeat(genome, 3, axis=0), trials, bodies).tallies
    assert len(set(together["x"][:, 0])) == 3
    for sim, tallies in zip(sims, together, strict=True):
        assert same_tallies(LaneSimulator(sim).run(genome, trials).tallies[0], tallies)
    with pytest.raises(ValueError, match="same parts"):
        LaneSimulator(sims[0]).run(genome, trials, [simulator("luxo").model])


@pytest.mark.parametrize("name", ["luxo", "biped", "crawler", "fish-chase", "mlp"])
def test_the_reference_gives_the_same_bits_at_another_width(name):
    overrides = ROUGH if name == "luxo" else ()
    fast, slow = (simulator(name, overrides, engine) for engine in engines.ENGINES)
    genomes, trials = genomes_of(fast, 5), fast.trials([1], 0.1, count=1, drop=0.0)
    tallies = LaneSimulator(fast).run(genomes, trials).tallies
    assert same_tallies(LaneSimulator(slow, 3).run(genomes, trials).tallies, tallies)
    assert len(set(tallies["x"][:, 0])) > 1


@pytest.mark.parametrize("name", ["luxo", "biped"])
def test_the_reference_gives_the_same_bits_through_landings_and_falls(name):
    fast, slow = (simulator(name, engine=engine) for engine in engines.ENGINES)
    genomes, trials = genomes_of(fast, 200), fast.trials([1], 0.6, count=1)
    tallies = LaneSimulator(fast).run(genomes, trials).tallies
    # A step of the reference takes about as long at any width.
    assert same_tallies(LaneSimulator(slow, len(genomes)).run(genomes, trials).tallies, tallies)
    assert 0 < tallies["fell"].mean() < 1


def digest_of_trials(width):
    digest = hashlib.sha256()
    for sim in (simulator("luxo", ROUGH), simulator("crawler"), simulator("fish-chase")):
        tallies = LaneSimulator(sim, width).run(genomes_of(sim, 40), sim.trials([1], 2.0)).tallies
        for name in tallies.dtype.names:
            digest.update(tallies[name].tobytes())
    return digest.hexdigest()


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="x86's instruction sets")
@pytest.mark.parametrize("processor", TARGETS)
def test_other_instruction_sets_and_widths_give_the_same_bits(processor):
    features, width = TARGETS[processor]
    script = f"import {__name__} as test; print(test.digest_of_trials({width}))"
    target = os.environ | {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": features}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, env=target, capture_output=True, text=True
    )
    assert done.stdout.strip() == digest_of_trials(NATIVE_WIDTH), done.stderr


def in_lanes(function, *values):
    return function(*(Lanes(np.array([value], np.float32)) for value in values))


@given(st.floats(-300, 300, width=32), st.floats(-300, 300, width=32))
def test_the_polynomials_are_as_good_as_float32(first, second):
    sine, cosine = in_lanes(elementary.sin_cos, first)
    assert sine.values[0] == pytest.approx(math.sin(first), abs=1e-6)
    assert cosine.values[0] == pytest.approx(math.cos(first), abs=1e-6)
    assert in_lanes(elementary.tanh, first / 32).values[0] == pytest.approx(
        math.tanh(first / 32), abs=1e-6
    )
    if min(abs(first), abs(second)) > 1e-20:
        angle = in_lanes(elementary.atan2, first, second).values[0]
        assert angle == pytest.approx(math.atan2(first, second), abs=1e-6)


def quick_search(*overrides, **more):
    return evogait.evolve(
        "luxo", generations=5, overrides=[*QUICK, *overrides], audit=False, **more
    )


@pytest.mark.parametrize(("asked", "used"), [("auto", "lanes"), ("PyMunk", "pymunk")])
def test_a_run_records_its_physics_and_reports_pymunks_figures(asked, used, tmp_path):
    champion = quick_search(f"search.physics={asked}", out=tmp_path / "run").champion
    assert champion.platform["physics"] == used
    assert f'"physics": "{used}"' in (tmp_path / "run" / "run.json").read_text()
    assert evogait.evaluate(champion).fitness == champion.fitness


def test_a_fitness_function_takes_pymunk_and_says_so(caplog):
    caplog.set_level("INFO", "evogait")
    assert quick_search(fitness=lambda trace: trace.speed).champion.platform["physics"] == "pymunk"
    assert sum("pymunk" in message for message in caplog.messages) == 1
    with pytest.raises(evogait.InputError, match=r"search\.physics is lanes, but"):
        quick_search("search.physics=lanes", fitness=lambda trace: trace.speed)


def test_lanes_that_fail_their_self_check_give_way_to_pymunk(caplog, monkeypatch, whole_self_check):
    usual = LaneSimulator.run

    def slightly_off(self, genomes, trials):
        results = usual(self, genomes, trials)
        results.tallies["x"] += 1e-9 * (self.simulator.engine == "compiled")
        return results

    monkeypatch.setattr(LaneSimulator, "run", slightly_off)
    assert quick_search().champion.platform["physics"] == "pymunk"
    assert sum("self-check" in message for message in caplog.messages) == 1
