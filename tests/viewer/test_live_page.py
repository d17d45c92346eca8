"""A page goes live at a touch, in headless Chromium."""

import functools
import http.server
import re
import shutil
import threading

import numpy as np
import pytest
from pytest import approx

import evogait
from tests.support import ROOT
from tests.viewer.visitor import READY
from viewer.figure import CreatureFigure, Pose
from viewer.web import assets

FEW = {"trials.report": 1, "task.duration": 4}


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")

    def path(*names):
        if not (file := folder / f"{'-'.join(names)}.html").exists():
            evogait.replay(*names, export=file, overrides=FEW)
        return file

    return path


def is_live(visitor):
    return visitor["#live-badge"].is_visible()


def middle_of(visitor, link):
    return visitor.centre_of(f"#view [data-role=link][data-link={link}]")


def drag(visitor, start, change, seconds, let_go=True):
    """Take hold at a pixel, and move the mouse evenly by so many."""
    visitor.page.mouse.move(*start)
    visitor.page.mouse.down()
    for share in np.linspace(0.25, 1, 4):
        visitor.page.mouse.move(*(start + share * np.array(change)))
        visitor.run_for(seconds / 4, frames=2)
    if let_go:
        visitor.page.mouse.up()


@pytest.mark.parametrize("name", ["dog-run", "luxo"])
def test_it_goes_live_with_no_jump_and_r_brings_the_recording_back(name, page_of, visit):
    visitor, trace = visit(page_of(name)).stop_the_clock(), evogait.trace(name, overrides=FEW)
    visitor.seek(2.45)  # long after a snapshot
    before, box = visitor.links(trace.links), visitor["#view .figure"].bounding_box()
    assert not is_live(visitor)
    visitor.slide("#wind", 0)
    assert is_live(visitor) and visitor.links(trace.links) == approx(before, abs=1e-3)
    assert visitor["#view .figure"].bounding_box() == approx(box, abs=0.5)
    visitor.run_for(0.5)  # left alone, it goes on as pymunk did
    assert visitor.links(trace.links)[:, :2] == approx(trace.positions[354], abs=0.1)
    visitor.run_for(3)
    assert visitor.reading("distance") > 1.2 * (trace.centre[-1, 0] - trace.centre[0, 0])
    assert visitor["#footfalls .bars"].first.get_attribute("d").count("z") > 3
    visitor.press("r")
    assert not is_live(visitor)
    assert visitor.links(trace.links)[:, :2] == approx(trace.positions[0], abs=1e-3)


def test_another_scene_is_drawn_at_once_and_does_not_wait_for_a_frame(page_of, visit):
    visitor = visit(page_of("luxo")).stop_the_clock()
    visitor.slide("#wind", 0)
    leave = """(button) => {
        button.click();
        return document.querySelector("#view .world").hasAttribute("transform");
    }"""
    assert is_live(visitor) and visitor["#recording"].evaluate(leave) and not is_live(visitor)


def test_a_shove_fells_a_person_who_is_then_stood_up(page_of, visit):
    visitor = visit(page_of("person")).stop_the_clock()
    visitor.seek(2)
    drag(visitor, middle_of(visitor, "head"), (-200, 40), 0.3)
    visitor.run_for(1)
    assert is_live(visitor) and visitor["#mishap"].inner_text() == "fell"
    visitor.run_for(1.5)
    fell_at = visitor.reading("distance")
    visitor.run_for(2)
    assert visitor["#mishap"].is_hidden() and visitor.reading("distance") > fell_at + 1


def test_a_dog_dangles_by_a_paw_and_flies_when_thrown(page_of, visit):
    visitor = visit(page_of("dog-run")).stop_the_clock()
    paw = middle_of(visitor, "right-hind-paw")
    drag(visitor, paw, (0, -270), 0.6, let_go=False)
    visitor.run_for(1.5, frames=60)
    (_, paw_y, *_), (x, y, *_) = visitor.links(["right-hind-paw", "trunk"])
    assert paw_y > y > 0.3
    visitor.page.mouse.move(paw[0] + 300, paw[1] - 270)
    visitor.run_for(0.1, frames=6)
    visitor.page.mouse.up()
    visitor.run_for(0.3)
    assert visitor.links(["trunk"])[0, 0] > x + 1 and visitor.body_is_in_view()


def test_a_finger_lifts_it_and_does_not_scroll_the_page(page_of, visit):
    visitor = visit(page_of("dog-run"), phone=True).stop_the_clock()
    (x, y), standing = middle_of(visitor, "trunk"), visitor.links(["trunk"])[0, 1]
    visitor.fingers("touchStart", (x, y))
    for up in (30, 60, 90):
        visitor.fingers("touchMove", (x, y - up))
        visitor.run_for(0.2)
    assert visitor.links(["trunk"])[0, 1] > standing + 0.3
    visitor.fingers("touchEnd")
    assert visitor.page.evaluate("scrollY") == 0 and not visitor.overflows()


def test_gravity_sets_how_it_falls_and_with_none_it_still_comes_back(page_of, visit):
    visitor = visit(page_of("luxo")).stop_the_clock()
    masses = [link.mass for link in evogait.load_creature("luxo").links]

    def height_after(seconds):
        visitor.run_for(seconds)
        return np.average(visitor.links(["foot", "leg", "head"])[:, 1], weights=masses)

    visitor.slide("#gravity", 1.6)
    drag(visitor, middle_of(visitor, "head"), (0, -600), 0.2)
    heights = [height_after(0.1) for _ in range(3)]
    assert np.diff(heights, 2)[0] / 0.1**2 == approx(-1.6, abs=0.1)
    assert visitor["#gravity-value"].inner_text() == "1.6 m/s²"
    visitor.slide("#gravity", 0)
    visitor["#speed"].select_option("4")
    heights = []
    while len(heights) < 2 or heights[-1] > heights[-2]:
        heights.append(height_after(0.5))
        assert visitor.body_is_in_view() and len(heights) < 30
    assert max(heights) > 10 and heights[-1] < 2


def test_the_slope_tilts_the_ground_and_the_wind_holds_a_runner_back(page_of, visit):
    visitor, gone = visit(page_of("luxo")).stop_the_clock(), []
    for wind in (0, -8):
        visitor.press("r")
        visitor.slide("#wind", wind)
        visitor.run_for(2)
        gone.append(visitor.reading("distance"))
    assert gone[1] < 0.7 * gone[0]
    visitor.slide("#slope", -10)
    visitor.run_for(0.5)
    line = re.findall(r"[\d.-]+", visitor["#view .surface"].get_attribute("d"))
    (run, drop) = np.array(line[-2:], float) - np.array(line[:2], float)
    assert np.degrees(np.arctan2(drop, run)) == approx(10, abs=0.1) and visitor.body_is_in_view()


def test_the_fish_follows_a_dragged_target(page_of, visit):
    visitor = visit(page_of("fish-chase")).stop_the_clock()
    assert visitor["#gravity"].is_hidden() and visitor["#wind-name"].inner_text() == "Current"
    drag(visitor, visitor.centre_of("#view .target"), (0, -140), 0.2)
    far = visitor.reading("to target")
    visitor["#speed"].select_option("4")
    visitor.run_for(1.5)
    assert is_live(visitor) and visitor.reading("to target") < far / 2


def test_a_race_goes_live_and_ranks_by_distance(page_of, visit):
    visitor = visit(page_of("dog-run", "luxo")).stop_the_clock()
    visitor.seek(0.5)
    drag(visitor, middle_of(visitor, "trunk"), (-300, -100), 0.4, let_go=False)
    visitor.run_for(2)
    rows = sorted(visitor[".racers button"].all(), key=lambda row: row.bounding_box()["y"])
    assert rows[0].locator(".name").inner_text() == "luxo"


def test_a_reports_card_goes_live(quick_run, tmp_path, visit):
    evogait.replay(quick_run.folder, export=tmp_path / "a.html")
    visitor = visit(tmp_path / "a.html")
    visitor["#emergence button"].first.click()
    visitor[READY].wait_for(state="attached")
    visitor["#gravity"].press("Home")
    assert is_live(visitor) and visitor["h1"].inner_text().startswith("Generation 1")
    visitor["#back"].click()
    assert not is_live(visitor) and visitor["#gravity-value"].inner_text() == "9.8 m/s²"


def test_a_tab_that_was_hidden_does_not_catch_up(page_of, visit):
    visitor = visit(page_of("dog-run")).stop_the_clock()
    visitor.seek(3)
    visitor.slide("#wind", 0)
    before = visitor.reading("distance")
    visitor.run_for(600, frames=1)
    assert 0.2 < visitor.reading("distance") - before < 1


def test_where_webassembly_is_missing_or_forbidden_the_recording_plays(page_of, tmp_path, visit):
    text = page_of("luxo").read_text("utf-8")
    (policy,) = re.findall(r'Policy" content="([^"]*)"', text)
    assert re.search(r"script-src( 'sha256-[^']*'){2} 'wasm-unsafe-eval';", policy)
    assert policy.startswith("default-src 'none'")
    removal = "<head><script>delete window.WebAssembly</script>"
    for old, new, why in (("<head>", removal, "has no"), (" 'wasm-unsafe-eval'", "", "not let")):
        (tmp_path / "a.html").write_text(text.replace(old, new, 1), "utf-8")
        visitor = visit(tmp_path / "a.html", ready="#no-live:not(:empty)").stop_the_clock()
        assert why in visitor["#no-live"].inner_text() and visitor["#world"].is_hidden()
        visitor["#view"].click()
        visitor.run_for(1)
        assert visitor.time == approx(1, abs=0.1) and not is_live(visitor)


def test_an_export_that_cannot_build_the_module_says_so(cli, tmp_path, monkeypatch, visit):
    def fail(_):
        raise RuntimeError("No target <b>wasm32</b>")

    monkeypatch.setattr(assets, "module_for", fail)
    page, module = (
        cli("replay", "luxo", "--export", name, "--set", "trials.report=1")
        for name in ("a.html", "a.mjs")
    )
    assert (page.status, module.status) == (0, 2) and not (tmp_path / "a.mjs").exists()
    assert "No target" in page.err and "No target" in module.err
    visitor = visit(tmp_path / "a.html", ready="#no-live:not(:empty)")
    assert "No target <b>wasm32</b>" in visitor["#no-live"].inner_text()
    assert visitor.body_is_in_view()


@pytest.fixture
def served(tmp_path):
    """The address of a server of the test's own folder."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_example_draws_a_module_on_a_canvas(browser, tmp_path, served):
    evogait.replay("luxo", export=tmp_path / "creature.mjs", overrides=FEW)
    shutil.copy(ROOT / "examples" / "canvas.html", tmp_path)
    with browser.new_page() as page:
        page.goto(f"{served}/canvas.html")
        page.wait_for_function("""() => {
            const pen = document.querySelector("canvas").getContext("2d");
            const { data } = pen.getImageData(0, 0, 900, 360);
            const body = data.reduce((sum, red, at) => sum + (at % 4 === 0 && red > 190) * at, 0);
            return body && body !== (window.first ??= body);
        }""")


def test_a_skin_is_drawn_over_its_links_and_stored_once(tmp_path, visit):
    evogait.replay("cat", "cat", export=tmp_path / "a.html", overrides=FEW)
    visitor, cat = visit(tmp_path / "a.html"), CreatureFigure(evogait.load_creature("cat"))
    assert visitor["#pictures image"].count() == len(cat.cutouts)
    visitor.seek(2)
    trace = evogait.trace("cat", overrides=FEW)
    pose = Pose(trace.positions[240], trace.angles[240])
    for link, cutout in cat.cutouts.items():
        drawn = visitor[f"#view [data-link={trace.links[link]}] use"].first.evaluate("""(use) => {
            const world = document.querySelector("#view .world").getScreenCTM();
            const toWorld = world.inverse().multiply(use.getScreenCTM());
            const corners = [new DOMPoint(0, 0), new DOMPoint(100, 0), new DOMPoint(0, 100)];
            return corners.map((at) => at.matrixTransform(toWorld)).map(({ x, y }) => [x, y]);
        }""")
        assert drawn == approx(cat.moved(pose, cutout.corners[None], np.array([link]))[0], abs=2e-3)
