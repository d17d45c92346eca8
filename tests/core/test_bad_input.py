"""Bad input gets one message that names the place and the cause, and changes nothing on disk."""

from pathlib import Path

import pytest

import evogait
from tests.support import ROOT

BODY = """\
links:
  - {name: a, from: [0, 0], to: [0.2, 0.1], mass: 0.2, friction: 1}
  - {name: b, from: [0.2, 0.1], to: [0.4, 0]}
joints:
  - {name: knee, parent: a, child: b, limits: [-40, 40]}
"""
LOOP = "[-40, 40]}\n  - {name: back, parent: b, child: a}"


def refused(cli, *arguments):
    before = sorted(Path().rglob("*"))
    outcome = cli(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert len(outcome.err.splitlines()) == 1
    assert sorted(Path().rglob("*")) == before
    return outcome.err


@pytest.mark.parametrize("command", [["check"], ["evolve", "san", "--creature"]])
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("mass", "masss", ["line 2", "masss", "'mass'"]),
        ("child: b", "child: bb", ["line 5", "child", "'bb'", "'b'"]),
        ("[-40, 40]}", LOOP, ["line", "loop"]),
        ("mass: 0.2", "mass: 0", ["line 2", "mass", "got 0"]),
        ("friction: 1", "friction: -1", ["line 2", "friction", "got -1"]),
        ("[0.4, 0]", "[.nan, 0]", ["line 3", "to", "finite"]),
        ("[-40, 40]", "[40, -40]", ["line 5", "limits"]),
    ],
)
def test_a_faulty_body(cli, command, old, new, words):
    Path("body.yaml").write_text(BODY.replace(old, new))
    message = refused(cli, *command, "body.yaml")
    assert [word for word in ["body.yaml", *words] if word not in message] == [], message


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("evolve nowhere.yaml", "no such file"),
        ("evolve luxxo", "'luxo'"),
        ("evaluate walkr", "'walker'"),
        ("evolve luxo --set task.duraton=3", "'duration'"),
        ("evolve luxo --set task.type=swim", "water"),
        ("evolve luxo --time 0", "Error: --time must be above 0"),
        ("evolve luxo --engine pymunk", "--set search.physics=pymunk"),
        ("evolve luxo --engine LANES", "--set search.physics=lanes"),
        ("evolve luxo --set physics=pymunk", "did you mean 'search.physics'?"),
        ("evaluate luxo --set Slope=3", "did you mean 'world.terrain.slope'?"),
        ("evolve stroll --set speed=1", "did you mean 'task.speed' or 'trials.pushes.speed'?"),
        ("evolve stroll --set hidden=2", "did you mean 'controller.hidden'?"),
        ("evolve stroll --set world=water", "did you mean 'world.medium=water'?"),
        ("evaluate luxo --set World=Water", "did you mean 'world.medium=water'?"),
        ("evolve stroll --set world=moon", "entries, got 'moon'\n"),
        ("evolve stroll body.yaml", "give --creature FILE"),
        ("train ppo body.yaml", "give --creature FILE"),
        ("evolve luxo --time nan", "time"),
        ("evolve luxo --generations -1", "generations"),
        ("evolve luxo --workers 0", "workers"),
        ("evolve luxo --engine fast", "compiled"),
        ("evolve luxo --start bounder", "values"),
        ("refine luxo --method ascend", "'ascent'"),
        ("evaluate luxo --rate 250", "360"),
        ("evaluate luxo --trials 0", "trials"),
        ("evaluate luxo --set controller.hidden=2", "genome"),
        ("evaluate luxo --trace missing/folder/t.csv", "t.csv"),
        ("new mine --from luxxo", "'luxo'"),
    ],
)
def test_a_faulty_command(cli, arguments, words):
    assert words in refused(cli, *arguments.split())


def test_a_word_in_the_place_of_a_section_is_mended_as_a_file_would_have_it(cli):
    Path("swim.yaml").write_text("creature: luxo\nworld: water\n")
    assert "did you mean 'world: {medium: water}'?" in refused(cli, "evolve", "swim.yaml")


def test_set_reaches_into_a_list_that_is_left_at_its_default():
    settings = ["search.stages.3.sigma=0.01", "creature.sensors.0.end=from", "trials.rates.0=120"]
    settings += ["creature.actuators.claw.max_torque=1.25", "search.stages.ga.restart=4"]
    body = ROOT / "examples" / "bodies" / "lopsided.yaml"
    config = evogait.load_config("mlp", creature=body, overrides=settings)
    first, fourth = config.search.stages[0], config.search.stages[3]
    assert (first.restart, fourth.sigma, fourth.fine) == (4, 0.01, True)
    assert config.creature.sensors[0].end == "from" and len(config.creature.sensors) > 1
    assert config.creature.actuators[2].max_torque == 1.25
    assert config.trials.rates == (120, 360, 480)


def test_a_start_that_does_not_fit_is_named(cli):
    status, _, err = cli("evolve", "luxo", "--start", "twolink")
    assert status == 2 and "--start twolink: has " in err
