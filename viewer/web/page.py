"""Writes a playlist as one HTML file, with its data, script and style all inside."""

import base64
import hashlib
import html
import logging
import string
from pathlib import Path

from evolution.champion import Champion, Selection, crown
from evolution.evaluation import report_trials
from storage.errors import printable
from viewer.replay.playlist import Playlist
from viewer.web.assets import Assets
from viewer.web.bundling import bundle, theme_as_css_and_script
from viewer.web.live import RULES, playgrounds_data
from viewer.web.packing import packed, scene_data
from viewer.web.report import RunRecord, report_data
from viewer.web.series import Data
from worlds.engines import open_simulator

log = logging.getLogger("evogait")
_FOLDER = Path(__file__).parent
_REPORT_BYTES = 1_850_000  # of packed scenes and assets, which keeps a report under 2 MB


def page(playlist: Playlist, record: RunRecord | None = None) -> str:
    """Return a playlist's page. With a `record`, the page is that run's report."""
    final_scene = playlist.scene(playlist.last)
    changed = list(map(_measured_again, playlist.champions)) if playlist.settings else None
    assets = Assets()
    data: Data = {"scene": scene_data(final_scene, assets, changed or playlist.champions)}
    if not final_scene.is_race:
        data["scene"]["playgrounds"] = playgrounds_data(final_scene.clips[0])
    if record:
        data["report"] = report_data(record, playlist, _REPORT_BYTES - len(packed(data)), assets)
    data["live"] = {"modules": assets.modules, "problem": assets.problem, "rules": RULES}
    data["pictures"] = assets.pictures
    if assets.problem:
        log.warning("Cannot build the page's simulation, so it only plays: %s.", assets.problem)
    colours, constants = theme_as_css_and_script()
    loader, script = bundle("loader", {}), bundle("main", {"theme": constants})
    return string.Template((_FOLDER / "page.html").read_text("utf-8")).substitute(
        title=html.escape(printable(final_scene.title)),
        caption=html.escape(printable(final_scene.caption)),
        style=colours + (_FOLDER / "page.css").read_text("utf-8"),
        data=packed(data),
        script=packed(script),
        loader=loader,
        hashes=" ".join(map(_policy_hash, (loader, script))),
    )


def _policy_hash(script: str) -> str:
    """Name a script as a content policy does."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _measured_again(champion: Champion) -> Champion:
    """Give a champion whose settings were changed the figures that it has with those settings.

    If they are new, no search made it, and no finals chose it, so it loses its record of both.
    """
    simulator = open_simulator(champion)
    results = simulator.run(champion.values[None], report_trials(simulator, champion.seed))
    fresh = crown(champion.values, champion.seed, results, Selection.of(results))
    if all(getattr(fresh, key) == getattr(champion, key) for key in ("speed", "fitness", "score")):
        return champion
    return fresh.replace(custom_fitness=champion.custom_fitness)
