"""A page does what one expects, whatever was last used and whatever the screen."""

import itertools

import pytest
from pytest import approx

import evogait

FEW = {"trials.report": 1, "task.duration": 2}
_CUT_OFF = """(all) => all.filter((part) => {
    const { left, right } = part.getBoundingClientRect();
    const card = part.closest(".card").getBoundingClientRect();
    const cut = part.scrollWidth > part.clientWidth + 1 && part.clientWidth > 0;
    return part.checkVisibility() && (cut || left < card.left || right > card.right);
}).map((part) => part.textContent)"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory, quick_run):
    folder = tmp_path_factory.mktemp("handling")
    evogait.replay(quick_run.folder, export=folder / "report.html")
    racers = "dog-run", "luxo", "person-run", "walker"
    evogait.replay(*racers, export=folder / "race.html", overrides=FEW)
    for name in ("dog-run", "bird"):
        evogait.replay(name, export=folder / f"{name}.html", overrides=FEW)
    return folder


def resize(visitor, width, height):
    visitor.page.set_viewport_size({"width": width, "height": height})
    visitor.wait_for_frames()


def is_playing(visitor):
    return visitor.button("Pause").count() == 1


def test_the_keys_work_whatever_was_last_used(pages, visit):
    visitor = visit(pages / "report.html")
    for control in ("#speed", "#time", "#show-trail", "summary", "#emergence button >> nth=0"):
        visitor[control].evaluate("(control) => control.focus({ preventScroll: true })")
        visitor.seek(1)
        scale, title = visitor.scale, visitor["h1"].inner_text()
        visitor.press("+")
        assert visitor.scale == approx(1.25 * scale, rel=1e-3)
        visitor.press("0", "r", "ArrowUp")
        assert (visitor.time, visitor["#speed"].input_value()) == (0, "2")
        visitor.press("ArrowDown", "Space")
        assert is_playing(visitor) and visitor["h1"].inner_text() == title
        visitor.press("Space")
        assert not is_playing(visitor)


def test_a_card_plays_and_back_returns_to_the_one_before(pages, visit):
    visitor, titles = visit(pages / "report.html"), ["bounder"]
    for card in visitor["#emergence button"].all()[:2]:
        card.press("Enter")
        assert is_playing(visitor)
        visitor.press("Space")
        assert not is_playing(visitor)
        titles.append(visitor["h1"].inner_text())
    assert len(set(titles)) == 3
    for title in titles[-2::-1]:
        visitor.page.go_back()
        visitor["h1"].get_by_text(title, exact=True).wait_for()


def test_a_zoomed_view_pans_and_0_brings_it_back(pages, visit):
    visitor = visit(pages / "dog-run.html")
    home, mouse = visitor["#view .figure"].bounding_box(), visitor.page.mouse
    visitor.press("+", "+", "+")
    before = visitor["#view .figure"].bounding_box()
    mouse.move(130, 150)
    mouse.down()
    mouse.move(30, 190, steps=3)
    mouse.up()
    after = visitor["#view .figure"].bounding_box()
    assert (after["x"] - before["x"], after["y"] - before["y"]) == approx((-100, 40), abs=1)
    assert visitor.time == 0 and not is_playing(visitor)
    visitor.press("0")
    assert visitor["#view .figure"].bounding_box() == approx(home, abs=0.5)


@pytest.mark.parametrize("letter", ["и", "β", "נ"])
def test_a_key_works_in_a_layout_without_latin_letters(letter, pages, visit):
    visitor = visit(pages / "dog-run.html")
    session = visitor.page.context.new_cdp_session(visitor.page)
    session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": letter, "code": "KeyB"})
    assert visitor["#brain"].is_hidden()


def test_a_races_controls_stay_in_view_and_in_place_on_a_laptop(pages, visit):
    visitor = visit(pages / "race.html")
    resize(visitor, 1366, 650)
    places = []
    for row in visitor[".racers button"].all():
        row.click()
        visitor.wait_for_frames()
        places.append(
            [visitor[part].bounding_box() for part in ("#play", "#show-brain", "#download")]
        )
    assert all(each == places[0] for each in places)
    assert all(box["y"] + box["height"] <= 650 for box in places[0])


@pytest.mark.parametrize("name", ["dog-run", "bird", "race"])
def test_all_can_be_read_at_any_width(name, pages, visit):
    visitor = visit(pages / f"{name}.html", phone=True)
    visitor.seek(1.5)
    for width in (320, 768, 910):
        resize(visitor, width, 800)
        parts = visitor["#player :is(button, select, .limb, .strips span, .senses span, .name)"]
        assert parts.evaluate_all(_CUT_OFF) == [] and not visitor.overflows()
        texts = visitor["#readings div, #view .heights text:not(:empty)"].all()
        boxes = [text.bounding_box() for text in texts]
        for a, b in itertools.combinations(boxes, 2):
            axes = ("x", "width"), ("y", "height")
            assert any(a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at] for at, size in axes)
