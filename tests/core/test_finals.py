"""Who the finals crown, when another gait is better than the finalists."""

import numpy as np
import pytest

import evogait
from evolution.search.finals import Finals, Rounds
from evolution.workers.threads import Workers
from worlds.simulator import Simulator

FAST, SLOW = map(evogait.load_champion, ("cart", "cart-3"))  # 0.5 and 0.3 m/s


class Watched(Workers):
    """Notes each round, and makes one genome fall in a share of the semi-final."""

    def __init__(self, config, count, physics, stumbler, share):
        super().__init__(Simulator(config), count, physics=physics)
        self.rounds, self.stumbler, self.share = [], stumbler, share
        self.semi_final = Rounds(config, config.search, self.physics).semi_final

    def run(self, genomes, trials, physics=None):
        results = super().run(genomes, trials, physics)
        self.rounds.append((physics, trials.size))
        if self.stumbler and (physics, trials.size) == ("lanes", self.semi_final.trials):
            rows, falls = (
                (genomes == self.stumbler.values).all(axis=1),
                int(self.share * trials.size),
            )
            results.tallies["fell"][rows, :falls], results.tallies["x"][rows, :falls] = True, 0
        return results


def finals(finalist, other, start=None, physics="lanes", count=1, stumbler=None, share=0):
    """The winners' genomes, the winners, and the rounds that were run."""
    settings = ["task.duration=2", "search.final_trials=4", "search.finals=1", "trials.worst=0.9"]
    calm = ["trials.tilt=0.05", "trials.drop=0"]  # so that neither gait ever stalls
    config = evogait.load_config(FAST, overrides=settings + calm)
    search = config.search.replace(start=(start.genome,) if start else ())
    with Watched(config, count, physics, stumbler, share) as workers:
        winners = Finals(workers, search, [1]).winners(finalist.values[None], other.values[None])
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
    # FAST itself wins its duel with SLOW; here the start is as good as the challenger.
    twin = FAST.replace(genome=tuple(np.nextafter(FAST.values, 0.5).tolist()))
    assert finals(SLOW, FAST, start=twin)[0][0] == twin.genome
