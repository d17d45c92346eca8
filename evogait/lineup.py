"""Reads what `replay` is given, and makes its playlist and its page."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from evogait.loading import AnyChampion, load_champion
from evolution.champion import Champion
from evolution.runs.outcomes import Run
from evolution.runs.zoo import ZooMember, read_zoo
from storage.errors import OVERRIDES, InputError
from storage.run_layout import CHAMPION, is_run
from storage.shipped import locate
from viewer.replay.lineage import playlist_for
from viewer.replay.playlist import Playlist
from viewer.web.page import page
from viewer.web.report import RunRecord

log = logging.getLogger("evogait")


class Lineup:
    """Holds the champions to show, with their names, and the run that a lone one stands for."""

    def __init__(self, given: Sequence[AnyChampion], settings: Sequence[str] = ()) -> None:
        """Load the champions, with the `a.b=VALUE` overrides in `settings`, and name them."""
        self.champions = [load_champion(each, overrides=settings) for each in given]
        paths, alone = list(map(_path_of, given)), len(given) == 1
        self.names, self._settings = _names(paths, self.champions), settings
        self._folder = paths[0] if alone and paths[0] and is_run(paths[0]) else None
        self._run = given[0] if alone and isinstance(given[0], Run) else None

    def playlist(self, duration: float | None = None, with_zoo: bool = False) -> Playlist:
        """Run the champions' trials, of which `duration` seconds are shown."""
        champions = list(zip(self.names, self.champions, strict=True))
        zoo = self._zoo() if with_zoo else ()
        return playlist_for(champions, duration, self._folder, zoo, self._settings)

    def _zoo(self) -> list[ZooMember]:
        """Read the run's zoo, with the settings changed. A damaged one gets a warning."""
        try:
            zoo = self._run.zoo if self._run else read_zoo(self._folder) if self._folder else ()
            return [
                replace(each, champion=load_champion(each.champion, overrides=self._settings))
                for each in zoo
            ]
        except InputError as error:
            # A setting may have come from `overrides` or from `--set`, so neither is named.
            cause = InputError(error.problem, key=error.key) if error.file == OVERRIDES else error
            log.warning("%s. The zoo is left out.", cause)
            return []

    def page(self, playlist: Playlist) -> str:
        """Return the HTML page of its playlist. A run's page is its report."""
        if self._run:
            return page(playlist, RunRecord.of(self._run))
        return page(playlist, RunRecord.in_folder(self._folder) if self._folder else None)


def _path_of(given: AnyChampion) -> Path | None:
    """Find a champion's file or run folder. None if it is only in memory."""
    if isinstance(given, Run):
        return given.folder
    return None if isinstance(given, Champion | Mapping) else locate(given, "champion")


def _names(paths: Sequence[Path | None], champions: Sequence[Champion]) -> list[str]:
    """Name each champion after its file, its run or its creature. Equal names get numbers."""

    def name(path: Path | None, champion: Champion) -> str:
        """The name of a champion's file or run folder, or else of its creature."""
        if path and path.name == CHAMPION:
            path = path.parent
        if path is None or (path.is_dir() and len(paths) == 1):
            return champion.creature.name
        return path.resolve().name if path.is_dir() else path.stem

    names = list(map(name, paths, champions))
    return [
        f"{each} ({names[: index + 1].count(each)})" if names.count(each) > 1 else each
        for index, each in enumerate(names)
    ]
