import csv
import json
import shlex
from pathlib import Path

import numpy as np
import pytest

import evogait
from storage.shipped import shipped
from tests.support import QUICK_FLAGS, ROOT


def test_list_names_everything_shipped(cli):
    words = cli("list").out.split()
    assert all(
        name in words for kind in ("config", "creature", "champion") for name in shipped(kind)
    )


def test_new_check_evolve_evaluate_and_replay(cli):
    assert cli("new", "my lamp", "--from", "luxo").status == 0
    assert "3 links" in cli("check", "my lamp-body.yaml").out
    assert "valid config" in cli("check", "my lamp.yaml").out
    evolved = cli("evolve", "my lamp.yaml", "--generations", 5, *QUICK_FLAGS)
    assert evolved.status == 0
    assert "Audit" in evolved.out and "trials/s" in evolved.err
    program, *replay = shlex.split(evolved.out.splitlines()[-1])
    assert (program, replay[0]) == ("evogait", "replay")

    stored = json.loads(Path(replay[1]).read_text())
    scored = json.loads(cli("evaluate", replay[1], "--json").out)
    assert (scored["speed"], scored["fitness"]) == (stored["speed"], stored["fitness"])
    assert scored["speed"] == np.median([trial["speed"] for trial in scored["trials"]])
    assert scored["falls"] == sum(trial["fell"] for trial in scored["trials"])
    reported = f"speed {stored['speed']:.3f} m/s, fitness {stored['fitness']:.3f}"
    assert reported in evolved.out
    assert reported in cli("evaluate", replay[1]).out
    assert reported in cli(*replay, "--export", "lamp.gif").out
    assert Path("lamp.gif").read_bytes().startswith(b"GIF")


@pytest.mark.parametrize("name", shipped("config"))
def test_new_copies_any_config_faithfully(cli, name):
    assert cli("new", "copy", "--from", name).status == 0
    copy, original = evogait.load_config("copy.yaml"), evogait.load_config(name)
    assert copy.plain() | {"creature": 0} == original.plain() | {"creature": 0}
    assert copy.creature.replace(name=original.creature.name) == original.creature


def test_nothing_is_overwritten(cli):
    for _ in range(2):
        assert cli("evolve", "luxo", "--generations", 1, "--no-audit", *QUICK_FLAGS).status == 0
    assert sorted(path.name for path in Path("runs").iterdir()) == ["luxo", "luxo-2"]
    before = Path("runs/luxo/champion.json").read_bytes()
    refused = cli("evolve", "luxo", "--out", "runs/luxo", "--seed", 9)
    assert refused.status == 2 and "not empty" in refused.err
    assert Path("runs/luxo/champion.json").read_bytes() == before
    assert [cli("new", "twice").status for _ in range(2)] == [0, 2]


@pytest.mark.parametrize("config", ["san", "sine"])
@pytest.mark.parametrize("body", ["snake", "quadruped", "lopsided"])
def test_a_body_of_links_and_joints_alone_works(cli, config, body):
    path = ROOT / "examples" / "bodies" / f"{body}.yaml"
    outcome = cli(
        "evolve", config, "--creature", path, "--generations", 5, "--no-audit", *QUICK_FLAGS
    )
    assert outcome.status == 0
    assert "Warning" not in outcome.err and "blew up" not in outcome.out
    assert evogait.load_champion(f"runs/{body}").creature.name == body


def test_the_trace_file_bears_out_the_reported_speed(cli):
    scored = json.loads(
        cli("evaluate", "bounder", "--json", "--trials", 2, "--duration", 2, "--trace", "t.csv").out
    )
    with Path("t.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["trial", "t", "link", "x", "y", "angle"]
    masses = {link.name: link.mass for link in evogait.load_creature("bounder").links}

    def centre(time):
        now = [row for row in rows if row["trial"] == "1" and float(row["t"]) == time]
        return sum(float(row["x"]) * masses[row["link"]] for row in now) / sum(masses.values())

    assert (centre(2) - centre(0)) / 2 == pytest.approx(scored["trials"][1]["speed"])
    assert len(rows) == 2 * 241 * 5
    assert scored["steps"] == 2 * (240 + 360)
    assert scored["cost_of_transport"] > 0


def test_set_tries_a_champion_in_another_world_and_the_audit_says_no(cli):
    outcome = cli(
        "evaluate", "bounder", "--audit", "--json", "--trials", 2, "--set", "world.friction=0.01"
    )
    scored = json.loads(outcome.out)
    assert outcome.status == 1
    assert not scored["passed"] and scored["reasons"]
    assert scored["speed"] < 1 and not 0.85 <= scored["retention"] <= 1.3


def test_a_champion_from_elsewhere_is_said_to_agree_statistically(cli, quick_run):
    quick_run.champion.replace(platform={"pymunk": "0.1"}).save("old.json")
    assert "statistically" in cli("evaluate", "old.json").err
    assert "statistically" not in cli("evaluate", quick_run.folder).err


def test_refine_writes_a_run_that_makes_itself_again(cli, quick_run):
    assert (
        cli("refine", quick_run.folder, "--out", "finer", "--steps", 40, "--no-audit").status == 0
    )
    assert evogait.evolve("finer", audit=False).champion == evogait.load_champion("finer")
