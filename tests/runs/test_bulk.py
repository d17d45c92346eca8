"""Scoring in bulk, optimisers and fitness functions of one's own, and their examples."""

import copy
import csv
import json
import math
import pickle
import re
import runpy
import statistics
import sys

import numpy as np
import pytest

import evogait
from tests.runs.support import CONFIG, Crash, crash_after, evolve, resume
from tests.support import QUICK, ROOT


def backwards(trace):
    return -trace.speed


@pytest.fixture(scope="module")
def scorer():
    with evogait.Scorer(CONFIG) as scorer:
        yield scorer


def test_evaluate_takes_many_champions_and_writes_a_row_for_each(cli, whole, quick_run):
    runs = [whole, quick_run]
    status, out, _ = cli("evaluate", *(run.folder for run in runs), "--json", "--csv", "all.csv")
    with open("all.csv", encoding="utf-8") as file:  # noqa: PTH123
        rows = list(csv.DictReader(file))
    assert status == 0
    for run, row, line in zip(runs, rows, out.splitlines(), strict=True):
        assert row["champion"] == str(run.folder)
        assert float(row["speed"]) == json.loads(line)["speed"] == run.champion.speed
        assert float(row["fitness"]) == run.champion.fitness


def test_one_bad_champion_leaves_an_earlier_table_as_it_was(cli, whole, tmp_path):
    (tmp_path / "all.csv").write_text("earlier")
    assert cli("evaluate", whole.folder, "missing.json", "--csv", "all.csv").status == 2
    assert (tmp_path / "all.csv").read_text() == "earlier"


def test_a_score_depends_on_the_genome_and_the_seed_alone(scorer):
    genomes = scorer.random(9)
    together = scorer.score(genomes, seed=3)
    assert together.tolist() == [scorer.score(genome.tolist(), seed=3)[0] for genome in genomes]
    with evogait.Scorer(CONFIG, workers=1) as alone:
        assert alone.score(np.asfortranarray(genomes), seed=3).tolist() == together.tolist()
    assert scorer.score(genomes, seed=4).tolist() != together.tolist()
    assert scorer.score(genomes[:0]).shape == (0,)
    assert len(scorer.names) == scorer.size == genomes.shape[1]


def test_a_scorer_needs_nothing_that_only_the_stages_need(monkeypatch):
    monkeypatch.setattr("evolution.optimisers.ppo.PpoStage.prepare", None)
    with evogait.Scorer("ppo", overrides={"task.duration": 0.1}) as scorer:
        assert np.isfinite(scorer.score(scorer.random(2))).all()


def test_bad_genomes_are_refused_by_place(scorer):
    genomes = scorer.random(3)
    for bad in (1.5, -0.1, math.nan):
        genomes[2, 7] = bad
        with pytest.raises(evogait.InputError, match=rf"genomes\[2, 7\] is {bad}"):
            scorer.score(genomes)
    for bad in ([[0.5, 0.5]], [[0.5], [0.5, 0.5]], "text", genomes[None]):
        with pytest.raises(evogait.InputError, match=f"expected rows of {scorer.size}"):
            scorer.score(bad)


def test_a_function_of_the_trace_can_restate_the_built_in_fitness():
    only_speed = {"task.fitness": {"distance": 1, "strain": 0}, "search.physics": "pymunk"}
    with (
        evogait.Scorer(CONFIG, overrides=only_speed) as built_in,
        evogait.Scorer(CONFIG, fitness=lambda trace: trace.speed) as own,
    ):
        genomes = built_in.random(6)
        assert own.score(genomes).tolist() == built_in.score(genomes).tolist()


def test_a_fitness_function_steers_the_search_and_only_its_name_is_stored(cli, whole, tmp_path):
    champion = evolve(tmp_path / "run", fitness=backwards).champion
    assert champion.speed < 0 < whole.champion.speed
    stored = json.loads((tmp_path / "run" / "champion.json").read_text())
    assert stored["custom_fitness"] == "backwards"
    status, out, err = cli("evaluate", "run", "--json")
    assert status == 0 and "evolved for the function backwards" in err
    assert json.loads(out)["fitness"] == champion.fitness
    assert json.loads(out)["terms"]["distance"] < 0


def test_a_run_is_resumed_only_with_its_own_fitness(cli, unfinished, tmp_path):
    with pytest.raises(Crash):
        evolve(tmp_path / "own", fitness=backwards, progress=crash_after(1))
    status, _, err = cli("resume", "own")
    assert status == 2 and "the Python function 'backwards'" in err
    with pytest.raises(evogait.InputError, match="the built-in terms"):
        resume(unfinished, fitness=backwards)


@pytest.mark.parametrize("value", [math.nan, math.inf, None, "fast", np.zeros(2)])
def test_a_fitness_that_is_no_finite_number_is_refused(value):
    with pytest.raises(evogait.InputError, match=r"<lambda> returned .* not a finite number"):
        evolve(fitness=lambda trace: value)


@pytest.fixture
def example(tmp_path, monkeypatch, capsys):
    """Runs an example on a small config, and gives the lines that it printed."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small.yaml").write_text(evogait.load_config("biped", overrides=QUICK).yaml())

    def run(name, *flags):
        monkeypatch.setattr(sys, "argv", [name, "small.yaml", *flags])
        runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
        return capsys.readouterr().out.splitlines()

    return run


def test_the_example_optimiser_improves_and_saves_a_true_champion(example):
    *generations, _ = example("own_optimiser.py", "--generations", "4", "--out", "best.json")
    assert float(generations[-1].split()[-1]) > float(generations[0].split()[-1])
    assert evogait.evaluate("best.json").speed == evogait.load_champion("best.json").speed > 0


def test_the_example_fitness_gives_a_more_level_gait(example):
    lines = example("own_fitness.py", "--generations", "12", "--out", "level")
    usual, level = (float(re.search(r"([\d.]+)°", line)[1]) for line in lines)
    assert level < usual
    assert evogait.load_champion("level").custom_fitness == "level_running"


def test_the_example_sweep_reports_the_spread_of_its_runs(example):
    flags = "--seeds", "3", "--generations", "3", "--workers", "1", "--out", "sweep"
    lines = example("seed_sweep.py", *flags)
    speeds = [evogait.load_champion(f"sweep/condition-1/seed-{seed}").speed for seed in (1, 2, 3)]
    assert len(set(speeds)) == 3
    assert lines[-1].startswith(f"median {statistics.median(speeds):.3f} m/s")
    assert lines[-1].endswith(f"all {min(speeds):.3f} to {max(speeds):.3f}")


def test_a_pickled_or_copied_scorer_scores_alike():
    with evogait.Scorer(CONFIG, workers=1) as scorer:
        genomes = scorer.random(4)
        for twin in (pickle.loads(pickle.dumps(scorer)), copy.deepcopy(scorer)):
            with twin:
                assert twin.score(genomes).tolist() == scorer.score(genomes).tolist()
        assert np.isfinite(scorer.score(genomes)).all()  # closing a twin leaves it open
