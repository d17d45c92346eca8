"""A plug-in goes wherever a built-in does."""

import json
import os
import pickle
import shutil
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from PIL import Image

import evogait
from evolution.workers.threads import Workers
from storage import registry
from tests.files.support import SAMPLES
from tests.plugins.support import ALL_FOUR, FILES, FLAGS, edited, evolve
from tests.runs.support import Crash, contents, crash_after, results, save_at_every_chance
from tests.support import ROOT
from worlds.simulator import Simulator


def test_all_four_kinds_evolve_in_lanes(run, examples):
    champion = evogait.load_champion(run.folder)
    assert champion.platform["physics"] == "lanes"
    assert champion.controller.fastest == 3
    assert {row.method for row in run.history} == {"cross_entropy"}
    again = evogait.evaluate(champion)
    assert (again.score, again.fitness) == (champion.score, champion.fitness)
    unweighted = evogait.evaluate(champion, overrides={"task.fitness.footfalls": 0})
    charge = np.mean([a.fitness - b.fitness for a, b in zip(unweighted.trials, again.trials)])  # noqa: B905
    assert charge == pytest.approx(0.001 * again.terms["footfalls"]) and charge > 0


def test_a_run_that_was_cut_off_ends_as_a_whole_one(run, examples, tmp_path, monkeypatch):
    save_at_every_chance(monkeypatch.setattr)
    with pytest.raises(Crash):
        evolve(out=tmp_path / "run", progress=crash_after(3))
    evogait.resume(tmp_path / "run", audit=False)
    assert results(tmp_path / "run") == results(run.folder)


def test_the_commands_audit_draw_and_suggest_the_flag_again(run, cli, tmp_path):
    audit = cli("evaluate", run.folder, "--audit", "--trials", 2, "--duration", 2, "--json", *FLAGS)
    assert "footfalls" in json.loads(audit.out)["terms"] and "passed" in json.loads(audit.out)
    drawn = cli("replay", run.folder, "--export", "a.png", "--duration", 0.5, *FLAGS)
    assert drawn.status == 0 and np.ptp(Image.open(tmp_path / "a.png")) > 100
    folder = shutil.copytree(run.folder, tmp_path / "run")
    hint = cli("resume", folder, "--no-audit", *FLAGS).out.splitlines()[-1]
    assert hint.count("--plugin") == 4 and "oscillator.py" in hint
    assert "controller, from oscillator.py" in cli("list", *FLAGS).out


def test_a_missing_plugin_is_named_and_nothing_is_touched(run, cli, tmp_path, caplog):
    folder = shutil.copytree(run.folder, tmp_path / "run")
    before = contents(folder)
    with pytest.raises(evogait.InputError, match="the task shuttle"):
        evogait.resume(folder)
    assert "damaged" not in caplog.text
    for command in ("evaluate", "replay", "resume", "evolve"):
        outcome = cli(command, folder)
        assert outcome.status == 2
        assert "the controller oscillator (from oscillator.py)" in outcome.err
        assert "the fitness term footfalls (from footfalls.py)" in outcome.err
        assert ("cross_entropy" in outcome.err) == (command in ("resume", "evolve"))
    assert contents(folder) == before


def test_a_champion_needs_its_optimiser_only_to_be_made_again(run):
    evogait.load_plugins(FILES["oscillator"], FILES["shuttle"], FILES["footfalls"])
    champion = evogait.load_champion(run.folder)
    assert champion.text() == (run.folder / "champion.json").read_text("utf-8")
    assert evogait.evaluate(champion).score == champion.score
    assert evogait.refine(champion, steps=4, audit=False).champion.fitness >= champion.fitness
    with pytest.raises(evogait.InputError, match=r"optimiser cross_entropy \(from cross_entropy"):
        evogait.evolve(champion)


def test_a_file_never_names_code_to_import(run, tmp_path, monkeypatch):
    shutil.copy(FILES["oscillator"], tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(evogait.InputError, match="not loaded"):
        evogait.load_champion(shutil.copy(run.folder / "champion.json", tmp_path))
    for keys in ({"controller": "oscillator.Oscillator"}, {"plugins": ["oscillator.py"]}):
        with pytest.raises(evogait.InputError, match="--plugin"):
            evogait.load_config({"creature": "luxo"} | keys)
    assert registry.plugins() == []


def test_a_plugin_term_has_a_weight_like_any_other(examples):
    config = evogait.load_config("luxo", overrides=["task.fitness.FootFalls=2e-1"])
    assert config.task.fitness.weights["footfalls"] == 0.2
    for setting, message in (("footfalls=lots", "expected a number"), ("footfall=1", "did you")):
        with pytest.raises(evogait.InputError, match=message):
            evogait.load_config("luxo", overrides=[f"task.fitness.{setting}"])


def test_the_stored_sample_still_moves_as_it_did(examples):
    champion = evogait.load_champion(SAMPLES / "plugins" / "champion.json")
    assert len(champion.plugins) == 4 and champion.score > 0.01
    assert evogait.evaluate(champion).score == pytest.approx(champion.score, rel=0.2)


def test_an_edit_is_compiled_and_an_old_champion_is_warned_of(run, tmp_path, caplog):
    evogait.load_plugins(FILES["shuttle"], FILES["footfalls"])
    digests, commands = set(), []
    for limit in (0.25, 0.5):  # in one file, of one size, within a second
        evogait.load_plugins(edited(tmp_path, "oscillator", "-1.0, 1.0", f"{limit:.2f}, 1.0"))
        simulator = Simulator(champion := evogait.load_champion(run.folder))
        digests.add(simulator.controller.source_digest())
        trace, _ = simulator.record(0 * champion.values, simulator.trials([1], 0.1, count=1))
        commands.append(trace.commands[-1, 0])
    assert commands == [0.25, 0.5] and len(digests) == 2
    assert "code of the controller oscillator has changed" in caplog.text


def test_a_run_refuses_a_controller_whose_genes_have_changed(run, tmp_path):
    evogait.load_plugins(*(path for name, path in FILES.items() if name != "oscillator"))
    evogait.load_plugins(edited(tmp_path, "oscillator", "return genes", "return genes * 2"))
    with pytest.raises(evogait.InputError, match="the code that it began with"):
        evogait.resume(shutil.copytree(run.folder, tmp_path / "run"))


def test_an_installed_package_needs_no_flag_and_a_broken_one_only_warns(
    run, tmp_path, monkeypatch, request, caplog
):
    (about := tmp_path / "gaits-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Name: gaits\nVersion: 1.0\n")
    entries = [f"{name} = {name}" for name in (*FILES, "broken")]
    (about / "entry_points.txt").write_text("\n".join(["[evogait.plugins]", *entries]))
    for path in FILES.values():
        shutil.copy(path, tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for finder in (registry._entry_points, registry._untried):
        finder.cache_clear()
        request.addfinalizer(finder.cache_clear)
    assert evogait.evaluate(run.folder).fitness == run.champion.fitness
    assert evogait.load_config(run.folder).plugins["task shuttle"].source == "the package gaits 1.0"
    assert "plug-in broken cannot be loaded" in caplog.text


def test_another_process_is_sent_the_code_and_needs_no_file(run, tmp_path):
    copies = [shutil.copy(path, tmp_path) for path in FILES.values()]
    evogait.load_plugins(*copies)
    champion = evogait.load_champion(run.folder)
    digest = Simulator(champion).controller.source_digest()
    sent = pickle.dumps(champion.replace(search=None)) + pickle.dumps(evogait.loaded_plugins())
    for path in copies:
        os.remove(path)  # noqa: PTH107
    child = (
        "import pickle, sys, evogait; champion = pickle.load(sys.stdin.buffer);"
        "print(champion.controller.build(champion.creature).source_digest());"
        "evogait.load_plugins(*pickle.load(sys.stdin.buffer));"
        "print(evogait.load_config(sys.argv[1]).search.stages[0].elites)"
    )
    words = [sys.executable, "-c", child, run.folder]
    done = subprocess.run(words, input=sent, cwd=ROOT, capture_output=True)
    assert done.stdout.decode().split() == [digest, "4"], done.stderr


def test_a_dask_worker_gives_the_same_run(run, examples, tmp_path, monkeypatch):
    monkeypatch.setattr(Workers, "_next_piece", lambda *_: pytest.fail("trials ran here"))
    evolve(out=tmp_path / "run", cluster="local", workers=1)
    assert results(tmp_path / "run") == results(run.folder)


@pytest.mark.parametrize("task", ["shuttle", "jump"])
def test_a_task_gives_an_environment_its_reward(examples, task):
    envs = gymnasium.make_vec("evogait:Luxo-v0", num_envs=2, task=task)
    env = gymnasium.make("evogait:Luxo-v0", task=task)
    envs.reset(seed=0), env.reset(seed=1)
    total = 0.0
    for step in range(30):
        action = np.full(env.action_space.shape, (-1.0) ** (step // 10))
        _, reward, ended, _, info = env.step(action)
        assert envs.step([-action, action])[1][1] == reward
        assert reward == info["reward_forward"] + info["reward_ctrl"] + info["reward_fall"]
        total += info["reward_forward"] * env.unwrapped.dt
        if ended:
            break
    episodes = env.unwrapped._episodes
    progress = episodes.simulator.experiment.task.progress(episodes.tallies)[0]
    assert total == pytest.approx(progress) and progress != 0


@pytest.mark.parametrize("task", [{"speed": 1}, {"type": "jump", "fitness": {"effort": 1}}])
def test_an_environment_refuses_what_its_reward_would_ignore(task):
    with pytest.raises(evogait.InputError, match="no effect"):
        gymnasium.make("evogait:Luxo-v0", task=task)


def test_a_term_that_asks_gets_the_tallies_of_the_manners():
    @evogait.register
    class Work(evogait.FitnessTerm):
        name, role, reads_manners = "work", "cost", True

        def measure(self, results):
            return results.tallies["work_sum"]

    config = {
        "creature": "luxo",
        "task": ALL_FOUR["task"] | {"type": "run", "fitness": {"work": 1}},
    }
    simulator = Simulator(evogait.load_config(config))
    genomes = simulator.controller.genes.random(np.random.default_rng(0), 4)
    assert simulator.run(genomes, simulator.trials([1])).terms["work"].min() > 0
