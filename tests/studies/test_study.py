"""Studies from end to end, on runs that take a moment."""

import csv
import json
import logging
import os
import shutil
import subprocess

import distributed
import filelock
import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import evogait
from evogait import evolving, studying
from evolution.studies import cluster_runs, local_runs
from evolution.studies.figures import champion_figures, why_incomparable
from evolution.studies.groups import grouped
from evolution.studies.plan import Variation, short_keys, value_text
from evolution.studies.result_tables import csv_bytes
from evolution.studies.study_folder import read_plan
from evolution.workers.dask_pool import DaskPool
from tests.files.support import SAMPLES
from tests.runs.support import Crash, contents, crash_after, results, wait_until
from tests.support import PROGRAM
from viewer.export import plot_style, study_plot

GA = "search.stages.ga"
SELECTION = f"{GA}.selection"
SMALL = [f"{GA}.elites=0", f"{GA}.generations=16", "search.stages.ascent.generations=0"]
SMALL += ["task.duration=1", "search.finalists=2"]
STUDY = {"vary": {SELECTION: ["tournament", "uniform"]}, "overrides": SMALL, "workers": 1}
WORDS = ["study", "textbook", "--vary", f"{SELECTION}=tournament,uniform", "--out", "s"]
WORDS += [word for setting in SMALL for word in ("--set", setting)]


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing the figure takes longer than a few of these runs."""
    monkeypatch.setattr(plot_style, "png_of", lambda _: b"a figure")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The study that nothing disturbed. Tests must not change its folder."""
    return evogait.study("textbook", seeds=5, out=tmp_path_factory.mktemp("whole") / "s", **STUDY)


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def runs(folder):
    return {path.relative_to(folder): results(path) for path in folder.glob("condition-*/seed-*")}


def test_no_selection_is_found_worse_than_selection(whole):
    rows = table(whole.folder / "results.csv")
    selected, drifting = (
        [float(row["fitness"]) for row in rows if row[SELECTION] == name]
        for name in ("tournament", "uniform")
    )
    (test,) = table(whole.folder / "comparisons.csv")
    assert (test["first"], test["second"], test["significant"]) == ("1", "2", "True")
    assert float(test["difference"]) == np.median(selected) - np.median(drifting) > 0
    assert float(test["p"]) == pytest.approx(stats.mannwhitneyu(selected, drifting).pvalue)
    summary = table(whole.folder / "summary.csv")[1]
    assert float(summary["q3"]) - float(summary["q1"]) == pytest.approx(stats.iqr(drifting))
    assert float(summary["sd"]) == pytest.approx(stats.tstd(drifting))
    assert len(table(whole.folder / "curves.csv")) == 10 * 16
    assert (whole.folder / "study.png").read_bytes().startswith(b"\x89PNG")


def test_each_run_is_the_one_that_evolve_makes(whole, tmp_path):
    row = whole.results[7]
    assert (row["condition"], row[SELECTION], row["seed"]) == (2, "uniform", 3)
    settings = [*SMALL, f"{SELECTION}=uniform"]
    run = evogait.evolve("textbook", seed=3, overrides=settings, audit=False, out=tmp_path / "run")
    assert results(run.folder) == results(whole.folder / row["folder"])
    assert (row["fitness"], row["trials"]) == (run.champion.fitness, run.trials)


def test_a_killed_study_leaves_no_process_and_resumes_to_the_same_runs(
    whole, cli, tmp_path, undrawn
):
    with subprocess.Popen([*PROGRAM, *WORDS, "--workers", "2"], stderr=subprocess.PIPE) as process:
        try:
            assert process.stderr.readline().startswith(b"10 runs: 2 conditions, with 5 seeds")
            assert any(line.startswith(b" 2/10") for line in process.stderr)
            children = psutil.Process(process.pid).children()
        finally:
            process.kill()

    def ended(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert len(children) >= 2
    wait_until(lambda: all(map(ended, children)))
    assert not (tmp_path / "s" / "summary.csv").exists()
    status, out, err = cli("resume", "s", "--workers", 1)
    assert status == 0 and "Finished already: " in err and " 1/10" not in err
    assert "selection=tournament beats selection=uniform" in out and "Mann-Whitney" in out
    assert runs(tmp_path / "s") == runs(whole.folder)


def test_the_same_call_goes_on_after_ctrl_c_and_adds_seeds(whole, cli, tmp_path, undrawn):
    def press_ctrl_c(row):
        raise KeyboardInterrupt

    with pytest.raises(evogait.Interrupted):
        evogait.study("textbook", seeds=1, out="s", progress=press_ctrl_c, **STUDY)
    assert [row["folder"] for row in table(tmp_path / "s/results.csv")] == ["condition-1/seed-1"]
    first = contents(tmp_path / "s/condition-1/seed-1")
    status, _, err = cli(*WORDS, "--seeds", 2, "--workers", 1)
    assert status == 0 and "Finished already: 1." in err and "that takes 4 or more" in err
    assert contents(tmp_path / "s/condition-1/seed-1") == first
    made = runs(tmp_path / "s")
    assert len(made) == 4 and made.items() <= runs(whole.folder).items()


def test_on_dask_a_run_comes_home_between_turns(whole, tmp_path, monkeypatch, undrawn):
    monkeypatch.setattr(cluster_runs, "TURN_SECONDS", 0.0)
    monkeypatch.setattr(local_runs.RunsInProcesses, "submit", lambda *_: pytest.fail("made here"))
    turns, send = [], DaskPool.submit_all

    def noting_the_files(pool, calls):
        turns.append(calls[0].args[1])
        return send(pool, calls)

    monkeypatch.setattr(DaskPool, "submit_all", noting_the_files)
    private = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    flags = {"generations": 2, "seeds": 1, **STUDY}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, processes=False, **private
    ) as dask:
        evogait.study("textbook", out=tmp_path / "there", cluster=dask, **flags | {"workers": 2})
    evogait.study("textbook", out=tmp_path / "here", **flags)
    assert runs(tmp_path / "there") == runs(tmp_path / "here") != {}
    assert sum("checkpoint.npz" in files for files in turns) == 4
    assert not list(tmp_path.glob("there/**/*.new.*")) + list(tmp_path.glob("**/before-upgrade"))


def test_a_turn_on_dask_replaces_no_file_that_was_edited_meanwhile(tmp_path):
    sent = {"champion.json": b"old", "gait-2.json": b"old", "notes.txt": b"mine"}
    returned = {"champion.json": b"new", "notes.txt": b"mine"}
    cluster_runs._store_changes(tmp_path, {}, sent | {"champion.json": b"edited"})
    cluster_runs._store_changes(tmp_path, sent, returned)
    assert cluster_runs._read_files(tmp_path) == sent | {"champion.json": b"edited"}
    cluster_runs._store_changes(tmp_path, sent | {"champion.json": b"edited"}, sent)
    (tmp_path / "notes.txt").write_bytes(b"more")
    cluster_runs._store_changes(tmp_path, sent, returned)
    assert cluster_runs._read_files(tmp_path) == returned | {"notes.txt": b"more"}


def test_a_condition_against_itself_gets_other_seeds(caplog, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "evogait")
    flags = STUDY | {"vary": f"{GA}.step=0.1,0.10", "generations": 1, "seeds": 1, "seed": 7}
    study = evogait.study("textbook", **flags)
    assert [row["seed"] for row in study.results] == [7, 1007]
    assert study.results[0]["fitness"] != study.results[1]["fitness"]
    assert "Any difference between them is chance" in caplog.text
    assert study.folder is None and not any(tmp_path.iterdir())


def test_every_run_gets_the_engine(monkeypatch, undrawn):
    engines, resume = [], evolving.resume

    def noting_the_engine(folder, engine, **options):
        engines.append(engine)
        resume(folder, **options)

    monkeypatch.setattr(evolving, "resume", noting_the_engine)
    evogait.study("textbook", engine="reference", generations=1, seeds=1, **STUDY)
    assert engines == ["reference"] * 2


def planned(vary, overrides=()):
    return studying.plan_study("textbook", vary, 5, None, None, None, None, overrides, None, False)


def test_every_combination_is_run_and_neighbours_are_compared():
    plan = planned({"world.gravity": np.array([1.6, 9.8]), f"{GA}.elites": range(3)})
    configs = [plan.config_of(each) for each in plan.replicates()]
    found = {(c.world.gravity, c.search.stages[0].elites, c.search.seed) for c in configs}
    assert found == {(g, e, s) for g in (1.6, 9.8) for e in range(3) for s in range(1, 6)}
    assert plan.pairs() == [(1, 2), (1, 3), (1, 4), (2, 3), (2, 5), (3, 6), (4, 5), (4, 6), (5, 6)]


def test_a_varied_section_keeps_the_settings_within_it():
    plan = planned(["controller=san,{type: sine, shared_period: yes}"], ["controller.rate=30"])
    controllers = [condition.config.controller for condition in plan.conditions]
    assert [(each.type, each.rate) for each in controllers] == [("san", 30), ("sine", 30)]
    assert plan.measure == "fitness"
    assert planned(["task.fitness.effort=0,1"]).measure == "score"


WORD = st.text("abc019.", min_size=1, max_size=4)
VALUE = st.recursive(WORD, lambda v: st.lists(v, max_size=3) | st.dictionaries(WORD, v, max_size=2))


@given(st.lists(VALUE, min_size=1, max_size=4))
def test_values_are_split_only_at_the_outer_commas(values):
    assert Variation.parse("a.b=" + ",".join(map(value_text, values))) == ("a.b", values)


@pytest.mark.parametrize(
    "flags, cause",
    [
        ("--vary world.gravty=1,2", "--vary world.gravty=1: unknown key; did you mean 'gravity'?"),
        ("--vary world.gravity=1,2,-3", "--vary world.gravity=-3: must be at least 0"),
        (f"--vary {GA}.population=64,8 --vary {GA}.elites=1,9", "population=8, search.stages.ga."),
        ("--vary world.gravity=1,2 --set world.wnd=1", "Error: --set, world.wnd: unknown key"),
        ("--vary creature=luxo,lxo", "did you mean 'luxo'?"),
        ("--vary world.gravity", "should look like world.gravity=1.6,9.8"),
        ("--vary world.gravity=1,,2", "should look like"),
        ("--vary world.wind=1 --vary World.Wind=2", "twice"),
        ("--vary search.seed=1,2", "use --seeds"),
        ("--vary search.time=1,2 --generations 3", "which --generations or --time then replaces"),
        ("--vary creature=luxo,cart --creature fish", "and so does --creature"),
        (f"--vary world.wind={'1,' * 17} --vary world.gravity={'1,' * 17}", "289 conditions"),
        ("--seeds 0", "--seeds must be at least 1"),
        ("--measure sped", "--measure unknown choice 'sped'"),
        ("--measure side_lag", "--measure 'side_lag' cannot be measured, since this body"),
        ("--workers 0", "--workers must be at least 1"),
        ("--engine fast", "unknown engine"),
        ("--cluster nowhere", "--cluster takes 'local'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, tmp_path, flags, cause):
    status, _, err = cli("study", "textbook", *flags.split())
    assert status == 2 and cause in err
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "words, cause",
    [
        ([*WORDS, "--set", "world.gravity=2"], "its world.gravity differs"),
        ([*WORDS, "--seeds", 4], "it has 5 seeds"),
        ([*WORDS, "--vary", "world.wind=0,1"], f"it varies {SELECTION}"),
        ([*WORDS, "--out", "s/condition-1"], "this folder is not empty"),
        (["resume", "s", "--generations", 5], "--generations is for a single run"),
        (["evaluate", "s"], "it is a study, whose runs are in folders such as"),
        (["plot", "s", "s/condition-1/seed-1"], "it is a study, whose runs are in folders such as"),
        (["resume", "s"], "another evogait process is running this study"),
    ],
)
def test_a_study_is_never_mixed_with_another(whole, cli, tmp_path, words, cause):
    folder = shutil.copytree(whole.folder, tmp_path / "s")
    with filelock.FileLock(folder / ".lock"):
        before = contents(folder)
        status, _, err = cli(*words)
        assert status == 2 and cause in err
        assert contents(folder) == before


BRIEF = [*WORDS, "--seeds", 1, "--generations", 2, "--workers", 1]


@pytest.mark.parametrize("finished", [True, False])
def test_a_run_that_was_extended_is_refused_by_name(cli, tmp_path, undrawn, finished):
    assert cli(*BRIEF).status == 0
    run = tmp_path / "s/condition-2/seed-1"
    if not finished:
        shutil.rmtree(run)
        with pytest.raises(Crash):
            config = read_plan(tmp_path / "s").conditions[1].config
            evogait.evolve(config, out=run, progress=crash_after(1))
    evogait.resume(run, generations=3, audit=False)
    before = contents(tmp_path / "s")
    for words in (["resume", "s"], BRIEF, ["plot", "s"]):
        status, _, err = cli(*words)
        assert status == 2 and "(condition-2/seed-1: it was extended by `resume`)" in err
    assert contents(tmp_path / "s") == before
    run.rename(tmp_path / "aside")
    assert cli(*BRIEF).status == 0


def test_another_runs_champion_is_refused_by_name(whole, cli, tmp_path):
    folder = shutil.copytree(whole.folder, tmp_path / "s")
    shutil.copy(folder / "condition-1/seed-1/champion.json", folder / "condition-1/seed-2")
    status, _, err = cli("resume", "s")
    assert status == 2 and "condition-1/seed-2: it has the champion of another seed" in err


def test_no_command_replaces_a_file_that_the_user_made_or_changed(cli, tmp_path, undrawn):
    assert cli(*BRIEF).status == 0
    study = tmp_path / "s"
    (study / "curves.csv").unlink()
    mine = [study / "notes.csv", study / "history.png", study / "condition-1/seed-1/gait-7.json"]
    mine += [study / name for name in ("results.csv", "summary.csv", "comparisons.csv")]
    mine += [study / "study.png", study / "study.json"]
    for path in mine:
        with path.open("ab") as file:
            file.write(b"\n" if path.name == "study.json" else b"my own\n")
    before = {path: path.read_bytes() for path in mine}
    for words in (["resume", "s"], [*BRIEF, "--seeds", 2, "--measure", "score"], ["resume", "s"]):
        status, _, err = cli(*words)
        assert status == 0 and {path: path.read_bytes() for path in mine} == before
    assert "results.csv is not as evogait wrote it, so the new one is" in err
    assert len(table(study / "results.new.csv")) == 4 and len(table(study / "curves.csv")) == 8
    assert read_plan(study).seeds == 2


def test_a_table_that_was_edited_before_there_was_a_manifest_is_kept(cli, tmp_path, undrawn):
    folder = shutil.copytree(SAMPLES / "study", tmp_path / "s")
    edited = (folder / "results.csv").read_text("utf-8").replace("\n", ",notes\n")
    (folder / "results.csv").write_text(edited, "utf-8")
    assert cli("resume", "s", "--workers", 1).status == 0
    assert (folder / "results.csv").read_text("utf-8") == edited
    assert len(table(folder / "results.new.csv")) == 2 and not (folder / "curves.new.csv").exists()


@pytest.mark.parametrize("measure", ["effort", "cadence", "slip", "duty_term"])
def test_any_term_or_gait_measure_can_be_compared_and_has_a_column(whole, measure):
    assert why_incomparable(measure, read_plan(whole.folder).conditions[0].config) is None
    assert all(float(row[measure]) >= 0 for row in table(whole.folder / "results.csv"))


def test_a_study_by_a_term_compares_and_draws_that_term(cli, tmp_path, undrawn):
    status, out, _ = cli(*BRIEF, "--measure", "Effort")
    assert status == 0 and "The champions' effort" in out
    folders = [tmp_path / "s" / row["folder"] for row in table(tmp_path / "s/results.csv")]
    efforts = [evogait.evaluate(folder).terms["effort"] for folder in folders]
    medians = [float(row["median"]) for row in table(tmp_path / "s/summary.csv")]
    assert medians == pytest.approx(efforts)
    (group, _), measure, curve = grouped({"s": tmp_path / "s"})
    assert (group.members[0].figure, measure, curve) == (medians[0], "effort", "fitness")


@pytest.mark.parametrize("name", ["luxo", "fish", "car", "bird", "dog"])
def test_counting_the_manners_changes_no_motion(name):
    champion = evogait.load_champion(name, overrides=["trials.report=2", "task.duration=2"])
    figures = champion_figures(champion, "fitness", "compiled")
    terms = evogait.evaluate(champion).terms
    assert {
        name: figures.get(f"{name}_term", figures.get(name)) for name in terms
    } == pytest.approx(terms)


def test_text_stays_text_in_a_table_and_numbers_stay_numbers(tmp_path):
    rows = [{"a": "=1+1", "b": "-5", "c": "[1, 2]", "d": None}]
    (tmp_path / "t.csv").write_bytes(csv_bytes(rows))
    assert table(tmp_path / "t.csv") == [{"a": "'=1+1", "b": "-5", "c": "[1, 2]", "d": ""}]


def test_plot_groups_a_study_and_loose_runs_alike(whole):
    folders = [whole.folder / row["folder"] for row in whole.results]
    best = [[row.best_fitness for row in evogait.history(folder)] for folder in folders]
    for figure in (evogait.plot(whole.folder), evogait.plot(*folders)):
        curves, champions = figure.axes
        assert len(curves.lines) == len(curves.collections) == 2
        assert curves.lines[1].get_ydata() == pytest.approx(np.median(best[5:], axis=0))
        names = [label.get_text() for label in champions.get_yticklabels()]
        assert names == ["selection=tournament  (n = 5)", "selection=uniform  (n = 5)"]
    assert grouped(dict(zip("abc", folders, strict=False))) is None


def test_a_band_spans_only_what_every_run_covers(whole):
    history = evogait.history(whole.folder / "condition-1/seed-1")
    x, quartiles = study_plot.quartile_curves([history, history[:7]], "score", "trials")
    assert x.tolist() == [64 * generation for generation in range(1, 8)]
    assert quartiles.tolist() == [[row.best_score for row in history[:7]]] * 3


def test_keys_are_shortened_only_as_far_as_they_stay_clear():
    keys = ["search.stages.0.step", "search.stages.1.step", "controller.type", "world.gravity"]
    assert short_keys(keys) == ["stages.0.step", "stages.1.step", "controller.type", "gravity"]


def test_a_stored_study_resumes_and_a_newer_one_is_refused(cli, tmp_path, undrawn):
    folder = shutil.copytree(SAMPLES / "study", tmp_path / "s")
    stored = table(folder / "results.csv")
    assert read_plan(folder).settings_of(2) == {"world.gravity": "9.8"}
    assert cli("resume", "s", "--workers", 1).status == 0
    first, second = table(folder / "results.csv")
    assert stored[0].items() <= first.items() and second["condition"] == "2"
    plan = json.loads((folder / "study.json").read_text("utf-8"))
    (folder / "study.json").write_text(json.dumps(plan | {"format": 99}), "utf-8")
    assert "this is study format 99" in cli("resume", "s").err


def test_the_textbook_search_is_a_plain_ga_on_one_episode_and_then_ascent():
    history = evogait.evolve("textbook", overrides=["task.duration=1"], audit=False).history
    assert [row.method for row in history] == ["ga"] * 40 + ["ascent"] * 10
    assert {row.trials for row in history[:40]} == {64}
    best = [row.best_fitness for row in history]
    assert best == sorted(best) and best[-1] > 1.5 * best[0]
