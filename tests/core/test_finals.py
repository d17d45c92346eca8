"""Who the finals crown, when the fastest finalist falls or another gait is better."""

import numpy as np
import pytest
from scipy.stats import binom

import evogait
from evolution.search.candidates import chance_of_passing
from evolution.search.finals import Finals
from evolution.search.rounds import Rounds
from evolution.workers.threads import Workers
from worlds import standards
from worlds.simulator import Simulator

FAST, SLOW = map(evogait.load_champion, ("cart", "cart-3"))  # 0.5 and 0.3 m/s


class Watched(Workers):
    """Notes each round, and makes one genome fall in a share of the semi-final."""

    lost = 1.0  # the share of a trial's distance that a fall costs

    def __init__(self, config, count, physics, stumbler, share):
        super().__init__(Simulator(config), count, physics=physics)
        self.rounds, self.stumbler, self.share = [], stumbler, share
        self.semi_final = Rounds(config, config.search, self.physics).semi_final

    def run(self, genomes, trials, physics=None):
        results = super().run(genomes, trials, physics)
        self.rounds.append((physics, trials.size))
        if self.stumbler and (physics, trials.size) == ("lanes", self.semi_final.trials):
            rows = (genomes == self.stumbler.values).all(axis=1)
            falls = int(self.share * trials.size)
            results.tallies["fell"][rows, :falls] = True
            results.tallies["x"][rows, :falls] *= 1 - self.lost
        return results


def finals(
    finalist, other, start=None, physics="lanes", count=1, stumbler=None, share=0, part="gait"
):
    """The winners' genomes, the winners, and the rounds that were run.

    `other` takes part as another "gait", as a "finalist" or as a "reserve".
    """
    settings = ["task.duration=2", "search.final_trials=4", "search.finals=1", "trials.worst=0.9"]
    calm = ["trials.tilt=0.05", "trials.drop=0"]  # so that neither gait ever stalls
    config = evogait.load_config(FAST, overrides=settings + calm)
    search = config.search.replace(start=(start.genome,) if start else ())
    with Watched(config, count, physics, stumbler, share) as workers:
        more = {
            name: other.values[None][: name == part] for name in ("gait", "finalist", "reserve")
        }
        finalists = np.vstack([finalist.values, more["finalist"]])
        winners = Finals(workers, search, [1]).gaits(finalists, more["reserve"], more["gait"])
    return [tuple(each.genome.tolist()) for each in winners], winners, workers.rounds


@pytest.mark.parametrize("physics", ["lanes", "pymunk"])
def test_a_clearly_better_gait_takes_the_title_and_the_loser_is_kept_as_another(physics):
    genomes, promoted, _ = finals(SLOW, FAST, physics=physics, count=2)
    assert genomes == [FAST.genome, SLOW.genome]
    # Its selection is from the final's trials, as if it had been a finalist.
    assert promoted[0].score == finals(FAST, SLOW, physics=physics)[1][0].score


def test_a_worse_gait_costs_no_further_round():
    genomes, _, rounds = finals(FAST, SLOW)
    assert genomes == [FAST.genome, SLOW.genome]
    assert [physics for physics, _ in rounds] == ["lanes", "lanes", "pymunk", "lanes", "pymunk"]


def test_a_gait_that_falls_in_the_semi_final_does_not_take_the_title():
    assert finals(SLOW, FAST, stumbler=FAST, share=0.25)[0][0] == SLOW.genome


@pytest.mark.parametrize(
    ("share", "crowned"), [(1 / 16, FAST), (0.25, SLOW)], ids=["rare", "often"]
)
def test_a_champion_loses_to_a_slower_gait_only_if_it_falls_too_often_for_the_audit(share, crowned):
    assert finals(FAST, SLOW, stumbler=FAST, share=share)[0][0] == crowned.genome


def test_another_gait_must_beat_the_starting_champion_too():
    assert finals(SLOW, FAST, start=SLOW)[0][0] == FAST.genome
    # FAST itself wins its paired comparison with SLOW; here the start is as good as the challenger.
    twin = FAST.replace(genome=tuple(np.nextafter(FAST.values, 0.5).tolist()))
    assert finals(SLOW, FAST, start=twin)[0][0] == twin.genome


@pytest.mark.parametrize("part", ["finalist", "reserve", "gait"])
def test_a_slower_gait_that_holds_beats_one_that_falls_at_the_very_end(monkeypatch, part):
    monkeypatch.setattr(Watched, "lost", 0.0)  # so the falls cost no fitness
    assert finals(FAST, SLOW, stumbler=FAST, share=0.25, part=part)[0][0] == SLOW.genome
    assert finals(FAST, SLOW, part=part)[0][0] == FAST.genome


@pytest.mark.parametrize("size", [1, 0.01])
@pytest.mark.parametrize("duration", [3, 10])
def test_the_semi_final_is_as_long_and_as_fine_as_the_audit(size, duration):
    config = evogait.load_config(
        "san", overrides={"task.duration": duration, "search.finals": size}
    )
    semi_final = Rounds(config, config.search, "lanes").semi_final
    assert semi_final.duration == standards.DURATION
    assert (semi_final.rates, semi_final.iterations) == ((standards.RATE,), standards.ITERATIONS)


def test_the_chance_of_passing_is_that_of_three_falls_or_fewer_in_32():
    assert chance_of_passing([True] * 1000 + [False] * 9000) == pytest.approx(
        binom.cdf(3, 32, 0.1), rel=0.01
    )
