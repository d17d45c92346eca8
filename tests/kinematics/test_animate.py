from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from kinematics.animation import Animation, read_animation
from storage.documents import Document
from viewer.drawing.canvas import Box, Canvas
from viewer.replay.animation_scene import Lens, Orbit
from viewer.replay.animation_view import AnimationView


def picture(view):
    canvas = Canvas((900, 560))
    view.draw(canvas)
    return np.asarray(canvas.image()), [words for words, _ in canvas.written]


def test_the_lens_has_x_to_the_right_y_up_and_near_things_larger():
    lens = Lens(Orbit(0, 0), Box(0, 0, 200, 200), np.zeros(3), 1.0)
    spots, scales = lens.project(np.vstack([np.zeros(3), 0.1 * np.eye(3)]))
    assert np.sign(spots - 100).tolist() == [[0, 0], [1, 0], [0, -1], [0, 0]]
    assert scales[3] > scales[0]


def test_the_camera_orbits_until_it_is_dragged():
    view = AnimationView(read_animation("kick"))
    view.key("space")
    before, _ = picture(view)
    view.advance(1.0)
    assert view.time == 0 and not np.array_equal(picture(view)[0], before)
    view.press((400, 200))
    view.move((450, 260))
    view.on_release((450, 260))
    dragged, _ = picture(view)
    view.advance(1.0)
    assert view.orbit.elevation > Orbit().elevation and np.array_equal(picture(view)[0], dragged)
    view.key("m")
    assert not np.array_equal(picture(view)[0][:480], dragged[:480])


@pytest.mark.parametrize(
    ("name", "keys", "time"),
    [
        ("kick", "right right right left", 0.6),
        ("walk", "left left", -0.3),
        ("walk", "right " * 9, 1.35),
    ],
)
def test_arrows_go_from_key_to_key(name, keys, time):
    view = AnimationView(read_animation(name))
    for key in keys.split():
        view.key(key)
    assert view.paused and view.time == pytest.approx(time)


def test_a_missed_target_is_said_on_a_urdf_with_one_key(crane):
    keys = [{"t": 0, "targets": {"hook": {"position": [9, 0, 0], "rotation": [0, 0, 0]}}}]
    view = AnimationView(Animation(Document({"skeleton": str(crane.file), "keys": keys})))
    assert "A target is out of reach." in picture(view)[1]


def test_exports_need_no_display(cli):
    film = ("--export", "walk.gif", "--size", "200x200", "--duration", 0.4)
    assert cli("animate", "walk", *film).status == 0
    assert cli("animate", "kick", "--export", "kick.png").status == 0
    with Image.open("walk.gif") as gif, Image.open("kick.png") as strip:
        assert (gif.n_frames, gif.size) == (10, (200, 200))
        assert strip.width > 3 * strip.height


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("wlak", "--export", "a.gif"), "'walk'"), (("walk", "--export", "a.avi"), "unknown format")],
)
def test_bad_input_exits_2(cli, arguments, message):
    outcome = cli("animate", *arguments)
    assert outcome.status == 2 and message in outcome.err
    assert not list(Path().iterdir())
