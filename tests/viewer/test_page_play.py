"""An agile champion is played in its page, in headless Chromium."""

import itertools
import re

import pytest
from pytest import approx

import evogait
from tests.viewer.visitor import READY
from viewer.play import rules

_GAMEPAD = """([stick, trigger, pressed]) => {
    const value = (button) => (button === 7 ? trigger : Number(pressed.includes(button)));
    const buttons = Array.from({ length: 16 }, (_, button) => ({ value: value(button) }));
    navigator.getGamepads = () => [null, { axes: [stick, 0], buttons }];
}"""


@pytest.fixture(scope="module")
def dog():
    return evogait.load_champion("dog-agile")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    evogait.replay("dog-agile", export=(path := tmp_path_factory.mktemp("play") / "dog.html"))
    return path


def cross_the_course(visitor, dog, jump):
    """Go on until the clock stops, and jump at each hurdle. Returns the time that it shows."""
    points = rules.terrain_of(dog.creature, "course").points
    rises = [(b[1] - a[1], a[0]) for a, b in itertools.pairwise(points) if a[0] == b[0]]
    hurdles = [x for rise, x in rises if rise > 0.9 * max(rises)[0]]
    for _ in range(200):
        if "Finished" in (lap := visitor["#lap"].inner_text()):
            assert visitor.reading("distance") > rules.finish_line(dog.creature) - 0.1
            return float(re.findall(r"[\d.]+", lap)[0])
        x, speed = visitor.reading("distance"), max(visitor.reading("speed now"), 1)
        seconds = min(((at - x - 0.3) / speed - 0.4 for at in hurdles if at > x), default=1)
        if seconds < 0.1:
            jump()
        visitor.run_for(1 if seconds < 0.1 else min(seconds, 2), frames=20)
    raise AssertionError("it never got across")


def test_its_page_is_under_500_kb(page):
    assert page.stat().st_size < 500_000


def test_keys_drive_it_across_the_course_and_its_best_time_is_kept(page, dog, visit):
    visitor = visit(page, own_tab=True).stop_the_clock()
    visitor.button("Run the course").click()
    visitor.run_for(1)
    assert visitor["#stopwatch"].inner_text() == "0.00 s no best time yet"
    for key in ("Shift", "ArrowRight"):
        visitor.page.keyboard.down(key)
    seconds = cross_the_course(visitor, dog, lambda: visitor.press("Space"))
    assert seconds < rules.finish_line(dog.creature) / dog.speeds.walk
    assert visitor["#best"].inner_text() == "best time!"
    for key in ("Shift", "ArrowRight"):
        visitor.page.keyboard.up(key)
    visitor.press("r")
    visitor.run_for(0.1)
    assert visitor["#lap"].inner_text() == "0.00 s" and abs(visitor.reading("distance")) < 0.1
    visitor.press("r")
    assert visitor["#live-badge"].is_hidden()
    visitor.page.reload()
    visitor.requests.pop()
    visitor[READY].wait_for(state="attached")
    visitor.stop_the_clock().press("5")
    visitor.slide("#gravity", 5)
    visitor.run_for(0.1)
    assert visitor["#best"].inner_text() == f"helped; best {seconds:.2f} s"


def test_thumbs_drive_it_across_the_course_on_a_phone(page, dog, visit):
    visitor = visit(page, phone=True).stop_the_clock()
    visitor.page.set_viewport_size({"width": 390, "height": 740})
    for name in ("Run the course", "Run"):
        visitor.fingers("touchStart", visitor.centre_of(f"button:text-is('{name}')"))
        visitor.fingers("touchEnd")
        visitor.wait_for_frames()
    right, jump = (visitor.centre_of(f"#pad-{name}") for name in ("right", "jump"))
    visitor.fingers("touchStart", right)

    def tap_jump():
        visitor.fingers("touchStart", right, jump)
        visitor.lift_finger(1, jump)

    visitor["#pad-jump"].evaluate("(it) => { it.taps = 0; it.onpointerup = () => it.taps++; }")
    seconds = cross_the_course(visitor, dog, tap_jump)
    assert visitor["#pad-jump"].evaluate("(it) => it.taps") > 0
    visitor.fingers("touchEnd")
    assert seconds < rules.finish_line(dog.creature) / dog.speeds.walk
    assert visitor.body_is_in_view() and not visitor.overflows()


def test_a_gamepad_asks_for_what_it_does_in_the_window(page, dog, visit):
    visitor = visit(page).stop_the_clock()
    visitor.page.evaluate(_GAMEPAD, [0.1, 0, []])
    visitor.run_for(0.1)
    assert visitor["#live-badge"].is_hidden()
    for stick, trigger in ((0.6, 0), (1, 0.7), (-0.5, 0), (-1, 1), (0.15, 1)):
        visitor.page.evaluate(_GAMEPAD, [stick, trigger, []])
        visitor.run_for(0.05)
        asked = rules.asked_speed(dog.speeds, *map(rules.past_dead_zone, (stick, trigger)))
        assert visitor.reading("asked for") == approx(asked, abs=0.006)
    visitor.page.evaluate(_GAMEPAD, [0, 0, [3]])
    visitor.run_for(1)
    assert visitor["#playground option:checked"].inner_text() == f"1 {rules.GROUNDS[0]}"
    standing = visitor.links(["trunk"])[0, 1]
    visitor.page.evaluate(_GAMEPAD, [0, 0, [0]])
    heights = [visitor.run_for(0.1) or visitor.links(["trunk"])[0, 1] for _ in range(8)]
    assert max(heights) > standing + 0.1
