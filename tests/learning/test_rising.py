"""Getting up from a stumble."""

import numpy as np
import pytest

import evogait
from controllers.agile_act import STATE
from worlds.lane_simulator import LaneSimulator
from worlds.simulator import Simulator
from worlds.trials import recovery_time_in_play


def dropped(name, tilts, patient=True, seconds=7):
    """A champion that is asked to walk, its simulator, and trials that begin at these tilts, °."""
    champion = evogait.load_champion(name)
    task = champion.task.replace(speed=champion.speeds.walk)
    sim = Simulator(champion.with_sections(task=task))
    trials = sim.trials([0], seconds, count=len(tilts), rates=(480,))
    trials.table["tilt"] = np.radians(tilts)
    trials.table["recovery_time"] = recovery_time_in_play(champion) * patient
    return champion, sim, trials


@pytest.mark.parametrize("in_lanes", [False, True], ids=["pymunk", "lanes"])
@pytest.mark.parametrize("name", ["dog-agile", "horse-agile", "raptor-agile"])
def test_dropped_on_its_nose_it_gets_up_and_walks_on_if_it_is_given_time(name, in_lanes):
    for patient in False, True:
        champion, sim, trials = dropped(name, [-55, -60, -65], patient, seconds=10)
        results = (LaneSimulator(sim) if in_lanes else sim).run(champion.values[None], trials)
        assert (results.tallies["fell"] != patient).all()
    assert results.late_speed[0] == pytest.approx([champion.speeds.walk] * 3, rel=0.1)


def test_on_its_back_it_has_fallen_at_once():
    champion, sim, trials = dropped("dog-agile", [180])
    (tally,) = sim.run(champion.values[None], trials).tallies[0]
    assert tally["fell"] and tally["time"] < 0.2


def test_one_that_cannot_get_up_has_fallen_when_its_time_is_over():
    champion, sim, trials = dropped("dog-agile", [-60])
    genome, names = champion.values.copy(), sim.controller.genes.names
    genome[np.char.startswith(names, "rising ")] = 0.5
    genome[np.char.startswith(names, "rising actuator") & np.char.endswith(names, "bias")] = 0
    (tally,) = sim.run(genome[None], trials).tallies[0]
    assert tally["fell"]
    assert tally["time"] == pytest.approx(recovery_time_in_play(champion), abs=0.3)


def test_the_network_for_rising_acts_only_while_it_is_down():
    champion, sim, trials = dropped("dog-agile", [0, -60])
    level, on_its_nose = (sim.record(champion.values, trials.only(n))[0] for n in (0, 1))
    rising = on_its_nose._memory[:, STATE.rising] > 0
    assert not level._memory[:, STATE.rising].any() and rising.any() and not rising[-240:].any()
    assert not on_its_nose._memory[rising, STATE.target_speed].any()


def test_a_creature_with_no_such_network_gets_no_time():
    assert recovery_time_in_play(evogait.load_champion("dog")) == 0
