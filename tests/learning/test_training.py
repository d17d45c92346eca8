"""`train`, and the stage `ppo`, as their users meet them."""

import json
import logging
import random
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import evogait
from evolution.learning.ppo import Learner
from tests.support import ROOT

SHORT = ["task.duration=1", "trials.report=2", "search.finalists=2", "search.final_trials=2"]
TINY = [*SHORT, "search.stages=[{method: ppo, population: 8, horizon: 16, updates: 2, epochs: 2}]"]
FLAGS = ["--no-audit", *(word for setting in TINY for word in ("--set", setting))]


def train(config="ppo", overrides=TINY, **options):
    return evogait.train(config, overrides=overrides, audit=False, **{"workers": 1} | options)


def test_it_learns_to_move_forward():
    stage = "{method: ppo, population: 32, horizon: 64, batch: 256, updates: 6, discount: 0.95}"
    settings = [*SHORT, "task.duration=3", f"search.stages=[{stage}]"]
    assert train(creature="threelink", generations=3, overrides=settings).champion.speed > 0.1


def test_it_goes_on_from_a_champion():
    stage = "{method: ppo, population: 8, horizon: 16, updates: 1, learning_rate: 1e-9}"
    run = train(overrides=[*SHORT, f"search.stages=[{stage}]"], start="biped-ppo", generations=1)
    assert run.champion.values == pytest.approx(evogait.load_champion("biped-ppo").values, abs=1e-6)


def test_train_leaves_an_ordinary_run_folder(cli, tmp_path):
    status, out, err = cli("train", "ppo", "--out", "run", "--generations", 2, *FLAGS)
    assert status == 0, err
    assert "Champion: speed" in out and "ppo" in err
    rows = evogait.history(tmp_path / "run")
    assert [(row.generation, row.method) for row in rows] == [(1, "ppo"), (2, "ppo")]
    assert all(row.steps > 8 * 16 * 2 * 4 for row in rows)
    stored = json.loads((tmp_path / "run" / "champion.json").read_text())
    assert stored["controller"]["type"] == "mlp"
    assert (
        json.loads(cli("evaluate", "run/champion.json", "--json").out)["speed"] == stored["speed"]
    )


def test_the_number_of_threads_changes_no_bit():
    """There are several groups of copies, and a batch has several pieces to share out."""
    stage = "{method: ppo, population: 544, horizon: 8, updates: 2, epochs: 2, batch: 2176}"
    settings = [*SHORT, f"search.stages=[{stage}]"]
    runs = [train(overrides=settings, generations=2, workers=count) for count in (1, 2, 4)]
    assert len({(run.champion.genome, run.history) for run in runs}) == 1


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


def test_a_timed_run_does_not_expect_its_finals_to_be_as_slow_as_learning(monkeypatch):
    """On a clock by which learning takes an hour, and a trial only as long as it really does."""
    hours, clock, learn = [], time.monotonic, Learner.learn

    def slowly(*arguments):
        hours.append(3600)
        return learn(*arguments)

    monkeypatch.setattr(Learner, "learn", slowly)
    monkeypatch.setattr(time, "monotonic", lambda: clock() + sum(hours))
    assert train(time=6.5 * 3600).generations == 6


def test_a_callers_random_numbers_are_untouched():
    def state():
        return np.random.get_state()[1].tobytes(), random.getstate()  # noqa: NPY002

    before = state()
    train(generations=1)
    assert state() == before


def test_on_pymunk_it_learns_the_same_and_says_so(caplog):
    caplog.set_level(logging.INFO, "evogait")
    in_lanes = train(generations=1).champion
    assert "PPO learns in the lanes" not in caplog.text
    on_pymunk = train(overrides=[*TINY, "search.physics=pymunk"], generations=1).champion
    assert "PPO learns in the lanes" in caplog.text
    assert on_pymunk.genome == in_lanes.genome and on_pymunk.platform["physics"] == "pymunk"


def test_evolution_can_follow_it_in_one_run(tmp_path):
    stages = "[{method: ppo, population: 4, horizon: 8}, {method: ascent, population: 4}]"
    train("mlp", [*SHORT, f"search.stages={stages}"], generations=4, out=tmp_path)
    assert [row.method for row in evogait.history(tmp_path)] == ["ppo"] * 2 + ["ascent"] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["biped"], "PPO trains an mlp, not a sine controller"),
        (["ppo", "--set", "task.type=jump"], "its task is run"),
        (["ppo", "--set", "search.stages.0.batch=1000"], "must divide population × horizon"),
        (["ppo", "--set", "search.stages.0.epocs=1"], "did you mean 'epochs'"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(cli, tmp_path, arguments, message):
    status, _, err = cli("train", *arguments, "--out", "run")
    assert status == 2
    assert message in err
    assert not list(tmp_path.iterdir())


def test_training_and_the_shipped_policy_need_no_extra(tmp_path):
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["torch", "stable_baselines3", "gymnasium", "mujoco"]))
import evogait
result = evogait.evaluate("biped-ppo", audit=True, trials=8, workers=1)
assert result.audit.passed and result.speed > 1, result
refined = evogait.refine("biped-ppo", steps=4, overrides={SHORT}, workers=1, audit=False)
assert refined.champion.speed > 0.5
evogait.train("ppo", generations=1, overrides={TINY}, workers=1, audit=False)
evogait.replay("biped-ppo", export={str(tmp_path / "strip.png")!r})
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "strip.png").stat().st_size > 10_000
