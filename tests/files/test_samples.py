"""What each version of each format stored still opens, and still means the same."""

import csv
import json
import shutil

import numpy as np
import pytest
import yaml

import evogait
from controllers import CONTROLLERS
from evolution.runs.ancestry import family_lines, likenesses
from evolution.runs.checkpoint import read_checkpoint, write_checkpoint
from evolution.runs.reading import read_best_genomes, read_lineage, read_report
from evolution.runs.zoo import read_zoo
from kinematics.animation import read_animation
from storage.manifest import Manifest
from storage.versions import CURRENT
from tests.files.support import SAMPLES
from tests.support import STAGES_OF_GENOMES
from worlds.tasks import TASKS

CHAMPIONS = sorted((SAMPLES / "champions").glob("*.json"))
HOMES = {"champion": "champions", "checkpoint": "stopped", "run": "run", "study": "study"}
HOMES |= {"atlas": "sprites", "manifest": "manifest/.manifest.json"}


def holds(read, stored):
    """Every stored value is read as it was written. A later release may add keys."""
    if isinstance(stored, dict):
        return all(key in read and holds(read[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds, read, stored))
    return read == stored


def test_every_format_controller_and_task_has_a_sample():
    assert all((SAMPLES / HOMES.get(kind, f"{kind}.yaml")).exists() for kind in CURRENT)
    champions = list(map(evogait.load_champion, CHAMPIONS))
    assert {champion.controller.type for champion in champions} == set(CONTROLLERS)
    assert {champion.task.type for champion in champions} == set(TASKS)


def test_a_creature_and_a_config():
    body, config = (
        yaml.safe_load((SAMPLES / name).read_text()) for name in ("creature.yaml", "config.yaml")
    )
    assert holds(evogait.load_creature(SAMPLES / "creature.yaml").plain(), body)
    assert holds(evogait.load_config(SAMPLES / "config.yaml").plain(), config | {"creature": body})


@pytest.mark.parametrize("path", CHAMPIONS, ids=lambda path: path.stem)
def test_a_champion_still_moves_as_it_did(path):
    stored = json.loads(path.read_text("utf-8"))
    assert holds(evogait.load_champion(path).plain(), stored)
    # Not bit for bit: that is promised only on the platform that made it.
    assert stored["score"] > 0.01  # standing still would prove nothing
    assert evogait.evaluate(path).score == pytest.approx(stored["score"], rel=0.2)


def test_a_finished_run_is_read_and_extended(tmp_path):
    folder = shutil.copytree(SAMPLES / "run", tmp_path / "run")
    history, champion = evogait.history(folder), evogait.load_champion(folder)
    assert [row.method for row in history[1:3]] == ["random", "ga"]
    assert read_report(folder)["trials"] == sum(row.trials for row in history)
    assert list(read_best_genomes(folder, len(champion.genome))) == list(range(1, 17))
    assert evogait.load_config(folder).search == champion.search
    assert evogait.resume(folder, audit=False).champion == champion
    assert evogait.resume(folder, generations=1, audit=False).generations == 17
    assert evogait.history(folder)[:16] == history


@pytest.mark.parametrize("method", STAGES_OF_GENOMES)
def test_a_run_stopped_in_each_kind_of_stage_goes_on(tmp_path, method):
    folder = shutil.copytree(SAMPLES / "stopped" / method, tmp_path / "run")
    state = read_checkpoint(folder / "checkpoint.npz").state
    assert state.found.optimiser and state.config.search.stages[0].method == method
    rows = []
    evogait.resume(folder, audit=False, progress=lambda now: rows.append(now.generation))
    assert [row.generation for row in rows if row] == [3, 4]
    assert [row.generation for row in evogait.history(folder)] == [1, 2, 3, 4]


@pytest.mark.parametrize("name", ["rhythm-ascent", "gentle-diagonal-cma"])
def test_a_run_stopped_in_the_lanes_goes_on(tmp_path, name):
    folder = shutil.copytree(SAMPLES / "stopped-in-lanes" / name, tmp_path / "run")
    stored = yaml.safe_load((folder / "config.yaml").read_text("utf-8"))
    assert holds(evogait.load_config(folder).plain(), stored)
    assert read_checkpoint(folder / "checkpoint.npz").state.found.optimiser
    assert evogait.resume(folder, audit=False).champion.platform["physics"] == "lanes"
    assert [row.generation for row in evogait.history(folder)] == [1, 2, 3, 4]


def test_a_zoo_and_a_lineage(tmp_path):
    folder = shutil.copytree(SAMPLES / "zoo-run", tmp_path / "run")
    with (folder / "zoo.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    zoo = evogait.resume(folder, audit=False).zoo
    assert rows and [(m.name, m.gait, m.figures["speed"]) for m in zoo] == [
        (row["name"], row["gait"], float(row["speed"])) for row in rows
    ]
    born = read_lineage(folder)
    assert [each.id for each in born] == list(range(1, 13))
    assert (born[6].operator, born[6].generation, len(born[6].parents)) == ("elite", 2, 1)


def test_a_finished_run_of_bodies_still_grows_its_champion_and_ancestors():
    folder = SAMPLES / "bodies" / "finished"
    champion = evogait.load_champion(folder)
    assert [member.champion for member in read_zoo(folder)] == [champion]
    (line,) = family_lines(folder, [champion])
    (as_born,) = likenesses(folder, [line[-1].birth]).values()
    # The stored file wrote `fragile: false` out for every link that has no mark.
    unmarked = tuple(link.replace(fragile=link.fragile or None) for link in champion.creature.links)
    assert len(line) > 1 and as_born.creature == champion.creature.replace(links=unmarked)


@pytest.mark.parametrize("name", ["stopped", "stopped-reshape"])
def test_a_stopped_run_of_bodies_goes_on(tmp_path, name):
    folder = shutil.copytree(SAMPLES / "bodies" / name, tmp_path / "run")
    born, rows = read_lineage(folder), []
    evogait.resume(folder, audit=False, progress=lambda now: rows.append(now.generation))
    assert [row.generation for row in rows if row] == [5, 6, 7]
    assert born and read_lineage(folder)[: len(born)] == born


@pytest.mark.parametrize(
    ("kind", "generations"),
    [("sprint", 7), ("bodies", 9), ("repertoire", 4), ("pareto", 4), ("ppo", 3)],
)
def test_each_kind_of_search_that_0_2_0_stopped_finishes_with_its_history(
    tmp_path, kind, generations
):
    folder = shutil.copytree(SAMPLES / "stopped-0.2.0" / kind, tmp_path / "run")
    logs = {path: path.read_bytes() for path in folder.glob("*.csv")}
    run = evogait.resume(folder, audit=False)
    assert [row.generation for row in run.history] == list(range(1, generations + 1))
    assert all(path.read_bytes().startswith(before) for path, before in logs.items())
    assert bool(run.zoo) == (kind in ("bodies", "repertoire", "pareto"))
    assert evogait.load_champion(folder / "champion.json") == run.champion
    assert not list(folder.glob("*.new.*"))


def test_a_study_that_0_2_0_stopped_finishes(cli, tmp_path):
    folder = shutil.copytree(SAMPLES / "stopped-0.2.0" / "study", tmp_path / "study")
    runs = [folder / "condition-1" / f"seed-{seed}" for seed in (1, 2)]
    before = list(map(evogait.history, runs))
    assert cli("resume", folder, "--workers", 1, "--no-audit").status == 0
    finished, stopped = map(evogait.history, runs)
    assert [finished, stopped[:2]] == before and len(stopped) == 3
    assert read_report(runs[1])["status"] == "finished"


@pytest.mark.parametrize(
    "path", sorted(SAMPLES.rglob("checkpoint.npz")), ids=lambda path: path.parent.name
)
def test_a_checkpoint_of_format_1_keeps_all_its_numbers_when_it_is_stored_again(path, tmp_path):
    write_checkpoint(tmp_path / "again.npz", read_checkpoint(path))
    found = read_checkpoint(tmp_path / "again.npz").state.found
    with np.load(path) as archive:
        stored = dict(archive)
    now = {f"optimiser.{name}": values for name, values in found.optimiser.items()}
    now |= {f"memory.{name}": values for name, values in vars(found).items()}
    now |= {"memory.born": found.births.born, "memory.ids": found.births.latest}
    now["archive.genomes"] = np.reshape(
        [each.genome for each in found.gaits], (-1, found.pool.shape[1])
    )
    if reshaping := found.bodies.reshaping:
        now |= {
            "memory.shape_centre": reshaping.centre,
            "memory.shape_covariance": reshaping.covariance,
        }
    assert "memory.pool" in stored
    for name in stored.keys() & now.keys():
        assert np.array_equal(stored[name], now[name], equal_nan=True), name
    elites = json.loads(stored["memory.elites"].tobytes()) if "memory.elites" in stored else []
    assert json.loads(json.dumps(found.bodies.elites)) == elites
    assert bool(reshaping) == ("memory.shape_centre" in stored)


def test_a_run_with_a_checkpoint_of_format_2_goes_on(tmp_path):
    folder = shutil.copytree(SAMPLES.parent / "v2" / "stopped-reshape", tmp_path / "run")
    found, before = read_checkpoint(folder / "checkpoint.npz").state.found, evogait.history(folder)
    assert found.gaits and found.bodies.elites and found.bodies.reshaping
    run = evogait.resume(folder, audit=False)
    assert list(run.history[:4]) == before and run.generations == 7
    assert not list(folder.glob("*.new.*"))


@pytest.mark.parametrize("version", ["v2", "v3"])
def test_a_stopped_training_goes_on(tmp_path, version):
    folder = shutil.copytree(SAMPLES.parent / version / "stopped-ppo", tmp_path / "run")
    before, run = evogait.history(folder), evogait.resume(folder, audit=False)
    assert list(run.history[:2]) == before and run.generations == 4
    assert not list(folder.glob("*.new.*"))


@pytest.mark.parametrize("name", ["stopped-strides", "stopped-agile", "stopped-soap"])
def test_an_agile_run_stopped_in_either_stage_goes_on(tmp_path, name):
    folder = shutil.copytree(SAMPLES.parent / "v3" / name, tmp_path / "run")
    before, run = evogait.history(folder), evogait.resume(folder, audit=False)
    assert list(run.history[: len(before)]) == before
    assert [row.method for row in run.history] == ["strides"] * 3 + ["ppo"] * 2
    assert run.champion.speeds and not list(folder.glob("*.new.*"))


def test_an_agile_run_stopped_as_it_learns_to_rise_goes_on(tmp_path):
    folder = shutil.copytree(SAMPLES.parent / "v3" / "stopped-rising", tmp_path / "run")
    before, run = evogait.history(folder), evogait.resume(folder, audit=False)
    assert list(run.history[: len(before)]) == before and before[-1].method == "rising"
    assert [row.method for row in run.history] == ["strides", *["rising"] * 3, "ppo"]


def test_a_manifest_still_tells_whose_files_are_whose():
    manifest = Manifest(SAMPLES / "manifest")
    assert manifest.is_unchanged("kept.txt") and not manifest.is_unchanged("edited.txt")
    assert manifest.path_of("taken.txt").name == "taken.new.txt"


def test_a_skeleton_and_an_animation():
    reach = read_animation(SAMPLES / "animation.yaml")
    hand = reach.skeleton.links.index("hand")
    first, last = (reach.link_poses(reach.at(time))[hand][:3] for time in (0, 1))
    assert first == pytest.approx([0.5 - 0.2, 0.1 + 0.3, 0], abs=1e-9)
    assert last == pytest.approx([0.2, 0.4, 0.1], abs=1e-3)


def test_a_runs_folder_is_not_hidden_by_a_shipped_champion_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bird").mkdir()
    shutil.copytree(SAMPLES / "run", "car")
    assert evogait.load_champion("car") == evogait.load_champion(SAMPLES / "run")
    assert evogait.load_champion("bird").task.type == "fly"
