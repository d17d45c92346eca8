"""Animations, strobe figures and plots, which need no display."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import evogait
from viewer.export.plot import history_figure

FEW = ["--set", "trials.report=1"]
BRIEF = ["--duration", 0.4, "--size", "441x200", *FEW]


def pictures(path):
    with Image.open(path) as film:
        for index in range(film.n_frames):
            film.seek(index)
            yield np.asarray(film.convert("RGB"), float), film.info["duration"]


def test_a_gif_plays_in_real_time_and_moves(cli):
    assert "Wrote a.GIF." in cli("replay", "bounder", "--export", "a.GIF", *BRIEF).out
    frames, delays = zip(*pictures("a.GIF"), strict=True)
    assert sum(delays) == 400 and frames[0].shape == (200, 441, 3)
    assert np.any(frames[0][50:] != frames[-1][50:], axis=2).mean() > 0.01


def test_an_mp4_shows_the_same_as_a_gif(cli):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    for name in ("a.gif", "a.mp4"):
        assert cli("replay", "fish", "--export", name, *BRIEF).status == 0
    facts, *frames = ffmpeg.read_frames("a.mp4")
    assert (facts["size"], facts["fps"], len(frames)) == ((440, 200), 60, 24)
    first = np.frombuffer(frames[0], np.uint8).reshape(200, 440, 3)
    assert np.abs(first - next(pictures("a.gif"))[0][:, :440]).mean() < 5


def test_a_strobe_figure_has_a_row_for_each_racer(cli):
    for name, racers in (("one.png", ["luxo"]), ("two.png", ["luxo", "bounder"])):
        assert cli("replay", *racers, "--export", name, *FEW).status == 0
    with Image.open("one.png") as one, Image.open("two.png") as two:
        assert two.size == (one.width, 2 * one.height)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["replay", "luxo"], "--export"),
        (["replay", "luxo", "--export", "a.avi"], ".gif, .mp4, .png"),
        (["replay", "luxo", "--export", "no/a.gif"], "does not exist"),
        (["replay", "luxo", "--export", "a.gif", "--size", "big"], "1280x720"),
        (["replay", "luxo", "--export", "a.gif", "--duration", "-1"], "duration"),
        (["plot", "."], "history.csv"),
        (["plot", ".", "--by", "trails"], "'trials'"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(cli, words, cause):
    outcome = cli(*words)
    assert outcome.status == 2 and cause in outcome.err
    assert not list(Path().iterdir())


def test_a_plot_draws_the_history_and_marks_its_stages(quick_run):
    history = evogait.history(quick_run.folder)
    strip, fitness, diversity = history_figure({"run": history}).axes
    columns = "best_fitness", "median_fitness", "diversity"
    for line, column in zip([*fitness.lines, *diversity.lines], columns, strict=True):
        assert line.get_xydata().tolist() == [[r.generation, getattr(r, column)] for r in history]
    assert [text.get_text() for text in strip.texts] == ["random", "ga", "cma", "anneal", "ascent"]
    by_trials = history_figure({"a": history, "b": history[:3]}, "trials").axes[1].lines
    ends = [line.get_xdata()[-1] for line in by_trials[::2]]
    assert ends == [sum(row.trials for row in rows) for rows in (history, history[:3])]


def test_plot_writes_beside_a_run_or_compares_several(cli, quick_run):
    for name in ("a", "b"):
        shutil.copytree(quick_run.folder, name)
    assert cli("plot", "a").status == cli("plot", "a", "b", "--out", "both.svg").status == 0
    with Image.open("a/history.png") as picture:
        assert picture.width == 1280
    assert "<!-- b -->" in Path("both.svg").read_text("utf-8")
