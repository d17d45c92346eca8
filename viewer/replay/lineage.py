"""Replays a run of bodies as its champion's ancestors, one after another."""

import bisect
import functools
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evolution.champion import Champion
from evolution.runs.ancestry import Ancestor, family_lines, has_bodies, novelty
from evolution.runs.input_files import read_champion
from evolution.runs.reading import read_history
from evolution.runs.zoo import ZooMember
from evolution.search.staged import Generation
from storage.errors import InputError
from viewer import labels
from viewer.portrait import Portrait
from viewer.replay.playlist import Playlist, ReplayScene

log = logging.getLogger("evogait")
_TOUR_SECONDS = 2.5  # of each ancestor
_MOST_TOURED = 11


def playlist_for(
    champions: Sequence[tuple[str, Champion]],
    duration: float | None = None,
    run: Path | None = None,
    zoo: Sequence[ZooMember] = (),
    settings: Sequence[str] = (),
) -> Playlist:
    """Make a `LineagePlaylist` for a run of bodies, and a plain playlist for anything else.

    The ancestors get the same `settings` as the champion has.
    """
    if not (run and has_bodies(run)):
        return Playlist(champions, duration, run, zoo, settings)
    ((name, champion),) = champions
    try:
        ((*ancestors, latest),) = family_lines(run, [champion])
        changed = [Ancestor(birth, read_champion(each, settings)) for birth, each in ancestors]
    except InputError as error:
        log.warning("%s. The ancestors are left out.", error)
        return Playlist(champions, duration, None, zoo, settings)
    return LineagePlaylist(name, [*changed, latest], duration, run, zoo, settings)


class LineagePlaylist(Playlist):
    """Makes a scene for each body of the `line`, from the first ancestor to the champion.

    All have the champion's colour and its width of view, so that only the shape changes.
    """

    def __init__(
        self,
        name: str,
        line: Sequence[Ancestor],
        duration: float | None = None,
        run: Path | None = None,
        zoo: Sequence[ZooMember] = (),
        settings: Sequence[str] = (),
    ) -> None:
        super().__init__([(name, line[-1].champion)], duration, run, zoo, settings)
        self.line = line
        self._ancestor = functools.lru_cache(_MOST_TOURED)(self._playlist_of)
        self.portrait = functools.cache(self._portrait)

    def _read_history(self, run: Path) -> list[Generation]:
        """Read every row of the history, with or without a saved genome."""
        return read_history(run)

    @property
    def last(self) -> int:
        return len(self.line) - 1

    def _earlier_scene(self, number: int) -> ReplayScene:
        """Make an ancestor's scene, with its birth and its reported score as the caption."""
        scene, title = self._ancestor(number).scene(0), f"Ancestor {number + 1} of {self.last}"
        caption = f"{labels.birth(self.line[number])}; {self.shown_score(number)}"
        return replace(scene, title=title, caption=caption)

    def measured_scene(self, number: int) -> ReplayScene:
        """Return an ancestor's scene, with its birth and its reported figures as the caption."""
        figures = self._ancestor(number).figures[0]
        return replace(self.scene(number), caption=f"{labels.birth(self.line[number])}, {figures}")

    def shown_score(self, number: int) -> str:
        """Give a body's score in its reported trials, as text."""
        figures = (self if number == self.last else self._ancestor(number)).figures[0]
        return labels.score_in(figures.task, figures.score)

    def tour(self) -> dict[int, float]:
        """Choose the scenes that show how the body evolved, and the seconds for each.

        A long line is cut to the founder, the ancestors that changed most, and the champion.
        """
        line, whole = self.line, self._final_scene.duration
        by_novelty = sorted(range(1, self.last), key=lambda n: novelty(line[n - 1], line[n]))
        toured = sorted([0, *by_novelty[::-1][: _MOST_TOURED - 1]])
        return dict.fromkeys(toured, min(_TOUR_SECONDS, whole)) | {self.last: whole}

    def in_training(self, number: int) -> tuple[int, float]:
        """Return the generation in which a scene's body was born, and its fitness in the search."""
        return self.line[number].birth.generation, self.line[number].birth.fitness

    def label(self, number: int) -> str:
        """Give a scene a word or two, for under its portrait."""
        return "champion" if number == self.last else f"gen {self.line[number].birth.generation}"

    def row_of(self, number: int) -> int:
        """Return the history's row for an ancestor's birth. Later scenes are past its end."""
        if number >= self.last:
            return len(self.history)
        generation = self.line[number].birth.generation
        return bisect.bisect_left(self.history, generation, key=lambda row: row.generation)

    def scene_at(self, row: int) -> int:
        """Return the scene of the latest body that had been born by this row of the history."""
        generation = self.history[min(max(row, 0), len(self.history) - 1)].generation
        return max(sum(each.birth.generation <= generation for each in self.line) - 1, 0)

    def _playlist_of(self, number: int) -> Playlist:
        """Make a playlist of one ancestor, in the champion's colour and width of view.

        Its figures come from its reported trials, so that they compare with the champion's.
        """
        champion = self.line[number].champion
        playlist = Playlist([(champion.creature.name, champion)], self._duration)
        clip, final = playlist.scene(0).clips[0], self._final_scene.clips[0]
        roomy = max(clip.framing.roomy, final.framing.roomy)
        clip.colour, clip.framing = final.colour, clip.framing._replace(roomy=roomy)
        return playlist

    def _portrait(self, number: int) -> Portrait:
        return Portrait.of(self.line[number].champion, self._final_scene.clips[0].colour)
