"""Scoring reads a trial in pieces, so its memory does not grow and its figures do not change."""

import tracemalloc

import pytest

import evogait
from evolution.evaluation import Changes, report_trials
from worlds.simulator import Simulator


def peak_bytes(champion, **flags):
    tracemalloc.start()
    try:
        evogait.evaluate(champion, workers=1, **flags)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("audit", [False, True])
def test_memory_does_not_grow_with_the_duration(audit):
    champion = evogait.load_champion("twolink")
    evogait.evaluate(champion, trials=1)  # loads the compiled loop
    short, long = (peak_bytes(champion, audit=audit, trials=1, duration=s) for s in (30, 300))
    assert long < 1.5 * short


def test_targets_paths_are_drawn_one_at_a_time_or_refused():
    champion = evogait.load_champion("fish-chase")

    class Enough(Exception):
        pass

    def stop(*_):
        raise Enough

    many = {"trials": 10_000, "duration": 150, "rate": 120}  # 480 MB of paths
    tracemalloc.start()
    with pytest.raises(Enough):
        evogait.evaluate(champion, workers=1, on_trace=stop, **many)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    with pytest.raises(evogait.InputError, match="fewer trials"):
        report_trials(Simulator(champion), 0, Changes(**many))


@pytest.mark.parametrize(
    ("name", "settings", "duration"),
    [
        ("bounder", [], 1024 / 120),  # it ends just as a piece does
        ("fish-chase", [], 9),
        ("luxo", ["world.gravity=1.6"], 9),  # it falls
        ("twolink", ["world.terrain.roughness=0.02", "task.type=jump"], 9),
    ],
)
def test_pieces_give_the_same_audit_as_whole_traces(name, settings, duration):
    flags = {"audit": True, "trials": 2, "duration": duration, "overrides": settings}
    whole = evogait.evaluate(name, on_trace=lambda *_: None, **flags)
    assert evogait.evaluate(name, **flags) == whole
