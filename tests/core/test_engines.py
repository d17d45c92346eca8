"""The same counts give the same bits, however they are run."""

import json
import subprocess
import sys

import numpy as np
import pytest

import evogait
from evolution.evaluation import report_trials
from evolution.optimisers.body_stages import BodyStage
from storage.shipped import shipped
from tests.support import QUICK, ROOT, SHORT
from worlds import engines
from worlds.live import LiveTrial
from worlds.simulator import Simulator

WORLDS = {"luxo": {"wind": 5, "terrain": {"slope": 4, "hill_height": 0.1, "roughness": 0.02}}}
MOST_GENOMES = 256  # of a stage; a larger population is meant for a GPU


@pytest.mark.parametrize("name", ["bounder", "biped", "crawler", "fish-chase", "luxo"])
def test_both_engines_give_the_same_bits(name):
    champion = evogait.load_champion(
        name, overrides={"world": WORLDS[name]} if name in WORLDS else ()
    )
    recorded = []
    for engine in engines.ENGINES:
        sim = Simulator(champion, engine)
        recorded.append(sim.record(champion.values, sim.trials([5], 1.0, count=1)))
    (fast, fast_tally), (slow, slow_tally) = recorded
    assert fast_tally.tolist() == slow_tally.tolist()
    assert np.array_equal(fast.positions, slow.positions)
    assert np.ptp(fast.angles) > 5


@pytest.mark.parametrize("config", ["luxo", "biped"])
def test_the_champion_depends_on_neither_workers_nor_engine(config, tmp_path):
    def files(name, *changes, seed=3, **how):
        settings = [*QUICK, "search.generations=10", "task.duration=0.15", *changes]
        evogait.evolve(
            config, out=tmp_path / name, seed=seed, overrides=settings, audit=False, **how
        )
        return [(tmp_path / name / file).read_bytes() for file in ("champion.json", "history.csv")]

    one = files("one", workers=1)
    assert files("two", workers=2) == one
    assert json.loads(files("other", seed=4)[0])["genome"] != json.loads(one[0])["genome"]

    # The reference is slow, so it gets every stage and round once, on trials of a few ticks.
    brief = ["search.generations=5", "search.finals=0.01", "task.duration=0.025", "trials.drop=0"]
    compiled = files("compiled", *brief, workers=1)
    assert files("reference", *brief, workers=2, engine="reference") == compiled


def test_recording_or_pausing_a_trial_changes_nothing():
    champion = evogait.load_champion("bounder")
    sim = Simulator(champion)
    trial = sim.trials([1], 3, count=1)
    trace, _ = sim.record(champion.values, trial)
    live = LiveTrial(sim, champion.values, trial)
    for ticks in (1, 0, 7, 352):
        live.advance(ticks)
    assert np.array_equal(live.trace().positions, trace.positions)
    assert sim.run(champion.values[None], trial).speed[0, 0] == trace.speed


def test_a_failed_self_check_falls_back_to_the_reference_in_one_line(cli, monkeypatch):
    usual = Simulator.run

    def slightly_off(self, genomes, trials):
        results = usual(self, genomes, trials)
        results.tallies["x"] += 1e-15 * (self.engine == "compiled")
        return results

    monkeypatch.setattr(Simulator, "run", slightly_off)
    assert engines.open_simulator(evogait.load_config("luxo")).engine == "reference"
    outcome = cli("evaluate", "luxo", "--trials", 1, "--duration", 0.1)
    assert outcome.status == 0
    assert sum("self-check" in line for line in outcome.err.splitlines()) == 1


def test_headless_commands_import_no_pygame_and_help_imports_nothing_heavy():
    script = (
        "import sys; from evogait.cli import main\n"
        "for words in (['--help'], ['evaluate', 'luxo', '--trials', '1']):\n"
        "    try: main(words)\n"
        "    except SystemExit: print(sorted({'numba', 'numpy', 'pygame'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert [line for line in done.stdout.splitlines() if line.startswith("[")] == [
        "[]",
        "['numba', 'numpy']",
    ]


def test_a_users_file_that_hides_a_package_is_named(tmp_path):
    (tmp_path / "evolution.py").write_text("")
    script = f"import sys; sys.path.append({str(ROOT)!r}); import evogait"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert "evolution.py hides evogait's own package 'evolution'" in done.stderr


@pytest.mark.parametrize("name", shipped("config"))
def test_every_shipped_config_is_short_and_commented(name):
    text = shipped("config")[name].read_text("utf-8")
    assert len(text.splitlines()) < 40
    assert "#" in text


@pytest.mark.parametrize("name", [name for name in shipped("config") if name != "agile"])
def test_every_shipped_config_runs(name, whole_self_check, caplog):
    """A generation of each of its own stages. PPO's are slow, and have their own tests."""
    stages = evogait.load_config(name).search.stages
    shrunk = [
        f"search.stages.{index}.population={MOST_GENOMES}"
        for index, stage in enumerate(stages)
        if stage.population > MOST_GENOMES
    ]
    for index, stage in enumerate(stages):
        if isinstance(stage, BodyStage):
            shrunk += [f"search.stages.{index}.{each}" for each in ("population=4", "rounds=2")]
    if evogait.load_config(name).controller.type == "leap":
        shrunk.append("task.duration=6")  # so that the shortest trials still hold a leap
    settings = QUICK if any(stage.method == "ppo" for stage in stages) else [*SHORT, *shrunk]
    config = evogait.load_config(name, overrides=settings)
    methods = [stage.method for stage in config.search.stages]
    run = evogait.evolve(config, generations=len(methods), audit=False)
    assert [row.method for row in run.history] == methods
    assert run.blew_up == 0 and "self-check" not in caplog.text
    assert evogait.evaluate(run.champion).fitness == run.champion.fitness

    sim = Simulator(run.champion)
    strangers = sim.controller.genes.random(np.random.default_rng(0), 9)
    trials = report_trials(sim, run.champion.seed)
    fitness = sim.run(np.vstack([run.champion.values, strangers]), trials).fitness
    assert fitness[0] == run.champion.fitness > np.median(fitness[1:])
