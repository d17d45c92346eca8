"""Replays, exports and reports say what a picture of the gait would hide."""

import json
import shutil

import pytest

import evogait
from evolution.search.staged import Generation
from tests.viewer.bodies import untrained
from tests.viewer.test_layout import check_text
from viewer.replay.feed import Feed
from viewer.replay.playlist import Playlist, milestones
from viewer.replay.watch import WatchView
from viewer.web.assets import Assets
from viewer.web.report import RunRecord, report_data
from viewer.window import SMALLEST, canvas_for

TOPPLER = {
    "name": "toppler",
    "links": [
        {"name": "trunk", "from": [-0.4, 0.25], "to": [0.4, 0.25], "fragile": True},
        {"name": "leg", "from": [-0.4, 0.25], "to": [-0.4, 0]},
    ],
    "joints": [{"parent": "trunk", "child": "leg", "limits": [-50, 50]}],
}
BRIEF = {"trials.report": 2, "task.duration": 2}


def audit_card(champion):
    audit = evogait.evaluate(champion, audit=True, trials=4, duration=2).as_json()
    record = RunRecord([], audit, True, [], [])
    return report_data(record, Playlist([("it", champion)]), 0, Assets())["audit"]


@pytest.mark.parametrize(
    ("trial", "words"), [(2, "falls in 2 of 2 trials"), (0.05, "falls after 0.")]
)
def test_a_glb_of_a_gait_that_falls_comes_with_a_warning(tmp_path, caplog, trial, words):
    settings = BRIEF | {"task.duration": trial}
    evogait.replay("luxo", export=tmp_path / "sound.glb", overrides=BRIEF)
    assert "falls" not in caplog.text
    evogait.replay(untrained(TOPPLER), export=tmp_path / "a.glb", overrides=settings, duration=2)
    assert words in caplog.text


def test_a_report_gives_no_retention_of_a_fall_and_no_backticks():
    fallen = audit_card(evogait.load_champion(untrained(TOPPLER), overrides=BRIEF))
    assert [name for _, name in fallen["figures"]] == ["speed", "trials fell"]
    assert "“fragile: false”" in fallen["advice"][0] and "`" not in str(fallen)
    sound = audit_card(evogait.load_champion("luxo", overrides=BRIEF))
    assert "retention of its score" in [name for _, name in sound["figures"]]


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (("luxo", "fish"), "fish is a swimmer on land"),
        (("fish", "luxo"), "luxo is a land creature in water"),
    ],
)
def test_a_race_names_a_racer_that_is_out_of_its_element(caplog, names, words):
    racers = [(name, evogait.load_champion(name, overrides=BRIEF)) for name in names]
    assert Playlist(racers).scene(0).caption == f"2 champions in the world of {names[0]}; {words}"
    assert words in caplog.text


def test_the_tour_covers_a_run_whose_short_early_trials_scored_highest():
    def row(number):
        fitness = number if number < 10 else 1 + number / 100
        return Generation(number, 1 + (number >= 10), "ga", fitness, *[0] * 7)

    history = [row(number) for number in range(1, 94)]
    assert [history[n].generation for n in milestones(history)] == [1, 7, 24, 53, 93]
    assert [milestones(history[:rows]) for rows in range(3)] == [[], [0], [0, 1]]


def test_a_report_measures_each_generation_as_it_does_the_champion(quick_run):
    champion = quick_run.champion
    playlist = Playlist([("it", champion)], run=quick_run.folder)
    cards = report_data(RunRecord.of(quick_run), playlist, 10**6, Assets())["emergence"]
    genome = playlist.scene(cards[-1]["generation"] - 1).clips[0].genome
    again = evogait.evaluate(champion.replace(genome=tuple(genome.tolist())))
    assert cards[-1]["caption"] == champion.task.figures(again.speed, again.fitness, again.score)


@pytest.mark.parametrize("passed", [True, False])
def test_the_window_gives_the_audits_verdict_after_a_search(passed, quick_run, tmp_path):
    folder = shutil.copytree(quick_run.folder, tmp_path / "run")
    champion = evogait.load_champion("luxo" if passed else untrained(TOPPLER), overrides=BRIEF)
    audit = evogait.evaluate(champion, audit=True, trials=4, duration=4)
    report = json.loads((folder / "run.json").read_text()) | {"audit": audit.as_json()}
    (folder / "run.json").write_text(json.dumps(report))
    feed, canvas = Feed(quick_run.champion, folder), canvas_for(SMALLEST)
    feed.finished, view = True, WatchView(feed)
    view.advance(0)
    view.front.draw(canvas)
    check_text(canvas)
    said = " ".join(words for words, _ in canvas.written)
    assert ("Audit passed" if passed else f"Audit failed: {audit.audit.reasons[0]}") in said
