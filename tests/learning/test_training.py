import json
import random
import signal
import subprocess
import sys
import time
from importlib.metadata import version
from importlib.util import find_spec

import numpy as np
import pytest

import evogait
from evolution.optimisers import ppo
from tests.learning.support import commands
from tests.support import ROOT
from worlds.engines import open_simulator

needs_torch = pytest.mark.skipif(not find_spec("stable_baselines3"), reason="needs the train extra")
SHORT = ["task.duration=1", "trials.report=2", "search.finalists=2", "search.final_trials=2"]
TINY = [*SHORT, "search.stages=[{method: ppo, population: 8, horizon: 16, updates: 2, epochs: 2}]"]
FLAGS = ["--no-audit", *(word for setting in TINY for word in ("--set", setting))]


def train(config="ppo", overrides=TINY, **options):
    return evogait.train(config, overrides=overrides, audit=False, **{"workers": 1} | options)


def learner_for(*overrides):
    config = evogait.load_config("ppo", overrides=[*TINY, *overrides])
    simulator = open_simulator(config)
    return simulator, ppo._learner(simulator, config.search.stages[0], np.random.default_rng(0))


@needs_torch
@pytest.mark.parametrize("scales", [2, 0.1])  # at 0.1 the weights meet their bounds
def test_the_genome_gives_the_trained_policys_actions(scales):
    simulator, learner = learner_for(f"controller.scales={scales}")
    untrained, mlp = learner.genome(), simulator.controller
    for generation in range(3):
        learner.learn(generation, np.random.default_rng(generation), lambda: None)
    genome = np.array(json.loads(json.dumps(learner.genome().tolist())))
    seen = mlp.mean + mlp.spread * np.random.default_rng(0).normal(0, 4, (500, 16))
    theirs = learner.model.predict(mlp.normalised(seen), deterministic=True)[0]
    assert abs(commands(mlp, genome, seen) - theirs).max() < 1e-5
    assert abs(commands(mlp, untrained, seen) - theirs).max() > 1e-2


@needs_torch
def test_the_policy_that_is_learnt_from_a_shipped_one_starts_as_it():
    champion, (simulator, learner) = evogait.load_champion("biped-ppo"), learner_for()
    learner.start_from(champion.values)
    mlp, seen = simulator.controller, evogait.trace(champion).observations
    theirs = learner.model.predict(mlp.normalised(seen), deterministic=True)[0]
    assert abs(commands(mlp, champion.values, seen) - theirs).max() < 1e-5


@needs_torch
def test_it_learns_to_move_forward():
    stage = "{method: ppo, population: 32, horizon: 64, batch: 256, updates: 6, discount: 0.95}"
    settings = [*SHORT, "task.duration=3", f"search.stages=[{stage}]"]
    assert train(creature="threelink", generations=3, overrides=settings).champion.speed > 0.1


@needs_torch
def test_train_leaves_an_ordinary_run_folder(cli, tmp_path):
    status, out, err = cli("train", "ppo", "--out", "run", "--generations", 2, *FLAGS)
    assert status == 0, err
    assert "Champion: speed" in out and "ppo" in err
    rows = evogait.history(tmp_path / "run")
    assert [(row.generation, row.method) for row in rows] == [(1, "ppo"), (2, "ppo")]
    assert all(row.steps > 8 * 16 * 2 * 4 for row in rows)
    stored = json.loads((tmp_path / "run" / "champion.json").read_text())
    assert stored["controller"]["type"] == "mlp"
    assert stored["platform"]["torch"] == version("torch")
    assert (
        json.loads(cli("evaluate", "run/champion.json", "--json").out)["speed"] == stored["speed"]
    )


@needs_torch
def test_an_interrupted_run_resumes_to_the_same_bits(tmp_path):
    def stop_after_two(progress):
        if progress.generation and progress.generation.generation == 2:
            signal.raise_signal(signal.SIGINT)

    whole = train(out=tmp_path / "whole", generations=4, workers=2)
    with pytest.raises(KeyboardInterrupt):
        train(out=tmp_path / "cut", generations=4, progress=stop_after_two)
    assert len(evogait.history(tmp_path / "cut")) == 2
    resumed = evogait.resume(tmp_path / "cut", audit=False, workers=1)
    assert resumed.champion.genome == whole.champion.genome
    assert evogait.history(tmp_path / "cut") == evogait.history(tmp_path / "whole")
    assert train(generations=4, seed=2).champion.genome != whole.champion.genome


@needs_torch
def test_a_timed_run_does_not_expect_its_finals_to_be_as_slow_as_learning(monkeypatch):
    """On a clock by which an update takes an hour, and a trial only as long as it really does."""
    from evolution.optimisers.ppo_learner import Learner

    hours, clock, learn = [], time.monotonic, Learner.learn

    def slowly(*arguments):
        hours.append(3600)
        return learn(*arguments)

    monkeypatch.setattr(Learner, "learn", slowly)
    monkeypatch.setattr(time, "monotonic", lambda: clock() + sum(hours))
    assert train(time=6.5 * 3600).generations == 6


@needs_torch
def test_a_callers_random_numbers_and_threads_are_untouched():
    import torch

    def state():
        numbers = np.random.get_state()[1].tobytes(), torch.get_rng_state().tolist()  # noqa: NPY002
        return numbers, random.getstate(), torch.get_num_threads()

    before = state()
    train(generations=1)
    assert state() == before


@needs_torch
def test_evolution_can_follow_it_in_one_run(tmp_path):
    stages = "[{method: ppo, population: 4, horizon: 8}, {method: ascent, population: 4}]"
    train("mlp", [*SHORT, f"search.stages={stages}"], generations=4, out=tmp_path)
    assert [row.method for row in evogait.history(tmp_path)] == ["ppo"] * 2 + ["ascent"] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["biped"], "PPO trains an mlp, not a sine controller"),
        (["ppo", "--set", "task.type=jump"], "its task is run or swim"),
        (["ppo", "--set", "search.stages.0.batch=1000"], "must divide population × horizon"),
        (["ppo", "--set", "search.stages.0.epocs=1"], "did you mean 'epochs'"),
        (["ppo"], 'pip install ".[train]"'),
    ],
)
def test_bad_input_is_named_and_writes_nothing(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.setattr(ppo, "find_spec", lambda _: None)
    status, _, err = cli("train", *arguments, "--out", "run")
    assert status == 2
    assert message in err
    assert not list(tmp_path.iterdir())


def test_the_shipped_policy_holds_its_gait_and_needs_no_extra(tmp_path):
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["torch", "stable_baselines3", "gymnasium", "mujoco"]))
import evogait
result = evogait.evaluate("biped-ppo", audit=True, trials=8, workers=1)
assert result.audit.passed and result.speed > 1, result
refined = evogait.refine("biped-ppo", steps=4, overrides={SHORT}, workers=1, audit=False)
assert refined.champion.speed > 0.5
evogait.replay("biped-ppo", export={str(tmp_path / "strip.png")!r})
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "strip.png").stat().st_size > 10_000
