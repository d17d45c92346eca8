"""The brain panel of a rhythm, in the window and on the page."""

import dataclasses

import numpy as np
import pytest

import evogait
from tests.viewer.bodies import untrained
from tests.viewer.test_layout import check_text
from viewer.replay.player import ReplayView
from viewer.replay.playlist import Playlist
from viewer.rhythm_diagram import rhythm_diagram
from viewer.window import SIZE, SMALLEST, canvas_for

JOINTS = ["neck", "tail", "hip", "stifle", "hock", "shoulder", "elbow", "wrist"]


@pytest.fixture(scope="module")
def dog():
    return untrained("dog", "sprint")


@pytest.fixture(scope="module")
def clip(dog):
    return Playlist([("dog", dog)], 2).scene(0).clips[0]


def test_the_dial_recovers_a_known_gait(clip):
    """Each leg is foremost at its own phase, and its foot is down for the next 0.3 of a stride."""
    rhythm, trace = clip.simulator.controller, clip.recorded
    clock = 1.7 * trace.time % 1
    phases = {"left-thigh": 0.1, "right-thigh": 0.6, "left-arm": 0.35, "right-arm": 0.95}
    nodes, commands, seen = trace.nodes.copy(), 0 * trace.commands, 0 * trace.observations
    nodes[:, 0], names = clock, [each.name for each in rhythm.observations]
    for column, motor in enumerate(rhythm.motors):
        if motor.link in phases:
            commands[:, column] = np.cos(2 * np.pi * (clock - phases[motor.link]))
            down = (clock - phases[motor.link]) % 1 < 0.3
            seen[:, names.index(f"{motor.limb.feet[0]} touch")] = down
    known = dataclasses.replace(trace, nodes=nodes, commands=commands, observations=seen)
    diagram = rhythm_diagram(clip.experiment.creature, rhythm, known, len(clock) - 1)
    assert diagram.rate == pytest.approx(1.7) and [k.name for k in diagram.rings] == list(phases)
    for ring in diagram.rings:
        ((start, end),) = ring.stance
        for found in (ring.phase, start, end - 0.3):
            assert abs((found + 0.1 - phases[ring.name] + 0.5) % 1 - 0.5) < 0.03


def test_a_pair_of_motors_shares_a_plot_with_the_far_one_first(clip):
    plots = {
        name: [clip.trace.actuators[at] for at in own] for name, own in clip.rhythm_diagram.plots
    }
    assert list(plots) == JOINTS and plots["hip"] == ["left-hip", "right-hip"]


@pytest.mark.parametrize("size", [SMALLEST, SIZE])
def test_the_window_names_every_limb_sense_and_joint(dog, size):
    view, canvas = ReplayView(Playlist([("dog", dog)], 2)), canvas_for(size)
    view.seek(0.25)
    view.draw(canvas)
    check_text(canvas)
    side = {words for words, box in canvas.written if box.x > 0.64 * canvas.box.width}
    trace = view.renderer.focus(0).trace
    speed = f"{trace.observations[30, 2]:z.2f} m/s".replace("-", "−")
    assert side >= {*JOINTS, "left-thigh", "right-arm", "trunk lean", "trunk speed", speed}


def test_the_page_shows_the_signals_of_the_trace(dog, clip, visit, tmp_path):
    evogait.replay(dog, export=tmp_path / "dog.html", duration=2)
    visitor = visit(tmp_path / "dog.html", phone=True)
    trace = clip.recorded
    diagram = clip.rhythm_diagram
    assert visitor["#brain .strips span"].all_inner_texts() == JOINTS and not visitor.overflows()
    for row in range(0, 60, 7):
        visitor.seek(trace.time[row])
        turn = visitor["#brain .hand"].evaluate("(hand) => hand.transform.baseVal[0].angle")
        assert abs((turn / 360 - diagram.hand(trace.nodes[row]) + 0.5) % 1 - 0.5) < 0.003
        lit = visitor["#brain .lamp"].evaluate_all("(all) => all.map((n) => n.matches('.on'))")
        assert lit == [trace.observations[row, ring.touches].any() for ring in diagram.rings]
        lean = visitor["#brain .value"].first.inner_text().replace("−", "-").removesuffix("°")
        assert float(lean) == pytest.approx(np.degrees(trace.observations[row, 0]), abs=0.51)
