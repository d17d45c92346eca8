"""A genome's terms and gait measures agree with its fitness, and with its recorded gait."""

import numpy as np
import pytest

import evogait


def test_the_weighted_terms_are_the_fitness_that_score_gives():
    with evogait.Scorer("bounder", overrides=["trials.count=1", "task.duration=2"]) as scorer:
        genomes = scorer.random(32)
        seen, weights = scorer.assess(genomes, seed=3), scorer.config.task.fitness.plain()
        assert np.array_equal(seen.fitness, scorer.score(genomes, seed=3))
        assert list(seen.measures) == list(scorer.measures)
    paid = ("distance", "height", "upright")
    total = sum(
        weights.get(name, 0) * (term if name in paid else -term)
        for name, term in seen.terms.items()
    )
    assert total == pytest.approx(seen.fitness, abs=1e-9)
    assert np.array_equal(seen.columns(["flight", "effort"])[:, 1], seen.terms["effort"])


@pytest.mark.parametrize("name", ["dog", "dog-run"])
def test_the_lanes_measure_a_gait_as_its_recording_does(name):
    champion = evogait.load_champion(name, overrides=["trials.report=1"])
    trace = evogait.trace(champion)
    gait = evogait.analyse_gait(champion, trace)
    with evogait.Scorer(champion) as scorer:
        seen = {key: value[0] for key, value in scorer.assess([champion.genome]).measures.items()}
    assert seen["stride_rate"] == pytest.approx(gait.stride_rate, rel=0.1)
    assert seen["duty"] == pytest.approx(min(foot.duty for foot in gait.feet.values()), abs=0.1)
    assert seen["flight"] == pytest.approx(1 - trace.contacts.any(axis=1).mean(), abs=0.1)
    assert seen["pair_lag"] > 0.4 and seen["alternation"] > 0


def test_a_body_gives_only_the_measures_that_it_has():
    with evogait.Scorer("fish") as scorer:
        assert "speed" in scorer.measures and "duty" not in scorer.measures
