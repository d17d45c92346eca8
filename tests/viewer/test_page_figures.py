"""Figures and names that stand together in a page agree, or say why they do not."""

import dataclasses
import re

import pytest

import evogait
from viewer.export.filming import stride_figure, strobe_figure
from viewer.replay.player import ReplayView
from viewer.replay.playlist import Playlist
from viewer.web.assets import Assets
from viewer.web.packing import scene_data
from viewer.web.report import RunRecord, report_data
from viewer.window import SIZE, canvas_for

FEW = ["trials.report=1"]
MARS = [*FEW, "world.gravity=3.7"]


def download(visitor):
    with visitor.page.expect_download() as saving:
        visitor["#download"].click()
    return evogait.load_champion(saving.value.path())


def test_a_page_names_its_changes_and_its_file_has_the_figures_of_those(tmp_path, visit):
    evogait.replay("luxo", export=tmp_path / "a.html", overrides=MARS, duration=1)
    visitor = visit(tmp_path / "a.html")
    assert "world.gravity=3.7" in visitor["#changes"].inner_text()
    saved = download(visitor)
    again = evogait.evaluate(saved, workers=1)
    assert (saved.speed, saved.fitness, saved.score) == (again.speed, again.fitness, again.score)
    assert saved.world.gravity == 3.7 and saved.speed != evogait.load_champion("luxo").speed
    assert saved.selection.score == saved.score and saved.search is None
    assert f"speed {saved.speed:.3f} m/s" in visitor["#caption"].inner_text()


@pytest.mark.parametrize("settings", [[], ["creature.colour=gold"]])
def test_a_change_that_moves_no_figure_keeps_the_whole_file(settings, quick_run, tmp_path, visit):
    evogait.replay(quick_run.champion, export=tmp_path / "a.html", overrides=settings)
    visitor = visit(tmp_path / "a.html")
    assert download(visitor) == evogait.load_champion(quick_run.champion, overrides=settings)
    assert visitor["#changes"].is_visible() == bool(settings)


def test_windows_and_pictures_name_the_changes_too():
    playlist = Playlist([("luxo", evogait.load_champion("luxo", overrides=MARS))], 2, settings=MARS)
    ReplayView(playlist).draw(window := canvas_for(SIZE))
    for canvas in (window, strobe_figure(playlist), stride_figure(playlist)):
        assert any("world.gravity=3.7" in words for words, _ in canvas.written)


def test_a_zoos_card_has_the_name_that_the_run_stored(map_run):
    zoo = tuple(dataclasses.replace(member, gait="saunter") for member in map_run.zoo)
    playlist = Playlist([("it", map_run.champion)])
    in_memory = RunRecord.of(dataclasses.replace(map_run, zoo=zoo, folder=None))
    for record, members in ((in_memory, zoo), (RunRecord.in_folder(map_run.folder), map_run.zoo)):
        cards = report_data(record, playlist, 10**7, Assets())["zoo"]
        shown = {card["title"]: re.match(r"Gait: (\w+)", card["about"][-1])[1] for card in cards}
        assert shown == {member.name: member.gait for member in members}


def test_a_gait_keeps_its_name_however_little_of_it_is_shown():
    champion = evogait.load_champion("dog-run", overrides=FEW)
    name = evogait.evaluate(champion, workers=1).gait.name
    playlist = Playlist([("a", champion)], 0.3)
    (clip,) = playlist.scene(0).clips
    assert clip.gait.name == name != evogait.analyse_gait(champion, clip.recorded).name


def test_the_footfalls_and_the_gait_give_one_share_in_the_air():
    champion = evogait.load_champion("luxo", overrides=FEW)
    data = scene_data(Playlist([("luxo", champion)], 4).scene(0), Assets(), [champion])
    flight = re.search(r"flight (\d+%)", data["about"][-1])[1]
    assert data["clips"][0]["inTheAir"] == f"{flight} of the time in the air"


@pytest.mark.parametrize(("name", "in_step"), [("jansen", False), ("dog", True)])
def test_a_clock_that_is_not_the_stride_says_so(name, in_step, tmp_path, visit):
    evogait.replay(name, export=tmp_path / "a.html", overrides=FEW, duration=5)
    visitor = visit(tmp_path / "a.html")
    stride = re.search(r"[\d.]+ Hz", visitor["#about"].inner_text())[0]
    assert (f"in a stride of {stride}" not in visitor["#brain"].inner_text()) == in_step


def test_a_card_gives_the_fitness_of_its_dot_and_opens_under_its_own_title(
    quick_run, tmp_path, visit
):
    evogait.replay(quick_run.folder, export=tmp_path / "a.html")
    visitor = visit(tmp_path / "a.html")
    for card in visitor["#emergence button"].all()[:-1]:
        title = card.locator("strong").inner_text()
        row = quick_run.history[int(title.split()[1]) - 1]
        assert f"({row.best_fitness:.3f} in training)".replace("-", "−") in card.inner_text()
        card.click()
        assert visitor["h1"].inner_text() == title
