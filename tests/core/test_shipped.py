"""The shipped bodies are fair and as published, and the shipped champions hold."""

import itertools

import pytest

import evogait
from benchmarks.human_walk import differences, joint_curves
from creatures.advice import advice
from creatures.defaults import complete
from creatures.footfalls import LEAPING
from creatures.geometry import body_length, total_mass
from evolution import command_trials
from evolution.analysis.asked_gait import why_another_gait
from evolution.analysis.signature import GaitSignature
from evolution.evaluation import report_trials
from storage.shipped import shipped
from tests.modules import speed_untouched
from worlds.simulator import Simulator
from worlds.standards import DURATION, TRIALS

FEW = {"trials.report": 1}
PUBLISHED = {  # links, sensors, actuators, hidden nodes, m/s
    "crawler": (4, 8, 2, 10, 0.11),
    "fish": (4, 6, 2, 5, 0.19),
    "bounder": (5, 8, 4, 8, 1.15),
    "luxo": (3, 6, 2, 6, 0.79),
    "cart": (2, 6, 1, 5, 0.23),
    "walker": (6, 11, 5, 6, 1.01),
    "twolink": (2, 6, 1, 5, 0.12),
    "threelink": (3, 8, 2, 7, 0.33),
    "fourlink": (4, 11, 3, 8, 0.55),
    "star": (3, 8, 2, 7, 0.09),
}
MASSES = {
    "cart": [0.1, 0.1],
    "luxo": [0.05, 0.1, 0.3],
    "fish": [0.2, 1.0, 0.3, 0.1],
    "walker": [0.3, 0.3, 0.2, 0.2, 0.1, 0.1],
}
ANIMALS = {
    "person": 70,
    "dog": 25,
    "horse": 500,
    "raptor": 45,
    "kangaroo": 40,
    "snake": 0.4,
    "cat": 4.69,
}  # kg
ON_COURSES = "dog-stairs", "dog-hurdles"
GAITS = {
    **dict.fromkeys(["walker", "person", "dog", "horse"], "walk"),
    **dict.fromkeys(["person-run", "raptor"], "run"),
    **dict.fromkeys(["dog-run", "horse-run"], "trot"),
    **dict.fromkeys(["dog-gallop", "horse-gallop", "cat"], "gallop"),
    "kangaroo": "hop",
}


@pytest.mark.parametrize("name", ANIMALS)
def test_animals_have_their_own_mass_and_need_no_advice(name):
    creature = complete(evogait.load_creature(name))
    assert total_mass(creature) == pytest.approx(ANIMALS[name])
    assert advice(creature) == []


def test_the_person_is_no_stronger_than_a_human():
    person = complete(evogait.load_creature("person"))
    assert max(actuator.max_torque for actuator in person.actuators) <= 3.2 * total_mass(person)


@pytest.mark.parametrize("name", sorted(set(shipped("creature")) - set(ANIMALS)))
def test_bodies_keep_to_fair_sizes(name):
    creature = complete(evogait.load_creature(name))
    mass = total_mass(creature)
    assert all(link.length <= 0.5 and link.friction <= 1 for link in creature.links)
    for actuator in creature.actuators:
        if actuator.type == "linear":
            assert actuator.max_force <= 5 * 9.81 * mass
        else:
            assert getattr(actuator, "ks", 0) <= 0.15 and actuator.max_torque <= 10 * mass
    assert advice(creature) == []


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_counts_and_masses(name):
    config = evogait.load_config(name)
    body = config.creature
    counts = len(body.links), len(body.sensors), len(body.actuators), config.controller.hidden
    assert counts == PUBLISHED[name][:4]
    masses = [link.mass for link in body.links]
    assert masses == MASSES[name] if name in MASSES else 0.1 <= min(masses) <= max(masses) <= 1


def test_what_may_not_touch_the_ground():
    def sturdy(name):
        return [link.name for link in evogait.load_creature(name).links if not link.fragile]

    assert sturdy("walker") == ["left-foot", "right-foot"]
    assert sturdy("luxo") == ["foot"]
    assert "trunk" not in sturdy("bounder")


@pytest.mark.parametrize("name", shipped("champion"))
def test_champions_pass_the_audit(name, pytestconfig, tmp_path, monkeypatch):
    """Without --whole-audits it gets a quarter of the trials, and may not fall in them."""
    champion = evogait.load_champion(name)
    body = champion.creature.replace(anatomy=None)
    if name in ON_COURSES:  # the course adds ground sensors, and its task spares the legs
        assert champion.creature == evogait.load_config(name).creature
    elif champion.speeds:  # its controller adds ground sensors
        assert champion.creature == evogait.load_config("agile", creature=body.name).creature
    else:
        drawn = complete(evogait.load_creature(body.name)).replace(anatomy=None)
        assert body.replace(skin=None) == drawn.replace(skin=None)  # WebP's bytes vary by version
    assert (champion.world.gravity, champion.world.friction) == (9.81, 1)
    if not (whole := pytestconfig.getoption("whole_audits")):
        monkeypatch.setattr(command_trials, "_SHOVES", [0.5])  # no verdict rests on the largest
    whole |= name == "cart-2"  # whose speed varies too much between starts
    result = evogait.evaluate(champion, audit=True, trials=None if whole else TRIALS // 4)
    assert result.audit.passed, result.audit.reasons
    if name in PUBLISHED:
        assert result.speed >= PUBLISHED[name][4]
        assert all(stage.generations is not None for stage in champion.search.stages)
    if name in GAITS:
        assert result.gait.name == GAITS[name] and not result.gait.other_contacts
        for foot in result.gait.feet.values():
            assert foot.slip < 0.1 and (0.4 < foot.ahead < 0.6 or GAITS[name] in LEAPING)
            assert (foot.duty > 0.5) == (GAITS[name] == "walk")
    assert champion.speeds or why_another_gait(champion, result.gait) is None
    if name == "snake":
        assert result.speed > body_length(body) / 5 and result.gait.flight < 0.02
    if name == "fish-chase":
        assert result.target_distance < 1
    elif not champion.speeds:  # its speed is that of its target's path, or of its commands
        evogait.replay(champion, export=(path := tmp_path / "a.mjs"), duration=0.1, overrides=FEW)
        assert speed_untouched(path, DURATION) == pytest.approx(result.speed, rel=0.1)


def test_the_person_walks_within_ten_degrees_of_people():
    assert max(differences(joint_curves(evogait.load_champion("person")))) < 10


def test_the_three_shipped_gaits_differ():
    gaits = []
    for name in ("cart", "cart-2", "cart-3"):
        champion = evogait.load_champion(name)
        sim = Simulator(champion)
        gaits.append(
            GaitSignature.of(sim.run(champion.values[None], report_trials(sim, 9)).tallies[0])
        )
    assert all(first.differs_from(second) for first, second in itertools.combinations(gaits, 2))
