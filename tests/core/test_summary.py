"""What a search says as it goes, and at its end."""

from pathlib import Path

import evogait
from evogait.commands.summary import say_result
from tests.support import QUICK_FLAGS


def summary(capsys, champion, other, falls):
    run = evogait.Run(champion, (other,), None, None, 1, 1, 1, 0, 1.0, falls=falls)
    say_result(run, Path("run"))
    return capsys.readouterr().out


def test_the_summary_gives_each_gaits_fitness_and_falls(capsys):
    best, other = map(evogait.load_champion, ("cart", "cart-3"))
    out = summary(capsys, best, other, (0, 18))
    assert f"fitness {other.fitness:.3f}, falls in 18 of 24 trials: {other.gait}" in out
    assert "It falls" not in out and "fresh" not in out
    out = summary(capsys, other, best, (1, 0))
    assert "It falls in 1 of 24 trials." in out and "These figures come from fresh ones" in out


def test_a_generations_best_is_not_passed_off_as_the_champions(cli):
    lines = cli(
        "evolve", "twolink", "--generations", 2, "--no-audit", *QUICK_FLAGS
    ).err.splitlines()
    assert "gen 2  its best" in lines[-2]
    assert "finals picking the champion" in lines[-1] and "m/s" not in lines[-1]
