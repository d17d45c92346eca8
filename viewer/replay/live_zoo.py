"""Shows the best bodies of a running search, in a grid where the better ones move to the front."""

import math
from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from evolution.champion import Champion
from evolution.optimisers.body_archive import Elite
from evolution.runs.crowning import Elites
from numerics.records import Floats
from viewer import labels, theme
from viewer.drawing.canvas import Box, Canvas, Point
from viewer.portrait import Portrait, short_clip
from viewer.replay.grid import LOOP, Tile, cells, draw_tile
from viewer.replay.playback import neighbour
from viewer.view import badge

SIZES = (6, 12, 20)
_TURN, _REST = 3.0, 1.5  # s between updates, and of calm after a change, at least
_SLIDE = 0.14  # s in which a tile goes most of the way to its new place
_NOVEL = 2.0  # s for which a newcomer is marked
_MOST_LEADERS = 24


@dataclass
class LiveBody:
    """Holds an elite whose trial has been recorded, and where its tile is."""

    elite: Elite
    champion: Champion
    tile: Tile
    is_new: bool = False
    age: float = 0.0  # s since its trial was run
    corner: Floats | None = None  # of its tile, on the canvas


class LiveZoo:
    """Keeps a grid of a search's best bodies up to date, and draws it.

    Trials are run by `worker`, and only for a body that is new or has learnt something.
    """

    def __init__(self, worker: Executor) -> None:
        self.size = SIZES[1]
        self.bodies: list[LiveBody] = []  # best first
        self.leaders: list[tuple[Portrait, str]] = []  # each body that has led, and its score
        self._worker, self._leader_id = worker, 0
        self._newest_ids = 0, 0  # the highest id at the last update but one, and at the last
        self._wanted: tuple[Elite, ...] = ()  # for the update in progress
        self._recordings: list[Future[LiveBody]] = []
        self._places: list[Box] = []  # as last drawn
        self._until_update = self._since_drawn = 0.0  # s

    def refresh(self, size_step: int = 0) -> None:
        """Update without waiting, and make the grid `size_step` sizes larger."""
        self.size = neighbour(SIZES, self.size, size_step)
        self._until_update, self.bodies = 0.0, self.bodies[: self.size]

    def advance(self, seconds: float, elites: Elites, paused: bool = False) -> None:
        """Let time pass, and bring in the search's newer elites when they are due.

        A pause stops the creatures, and lets a tile finish its slide.
        """
        self._since_drawn, seconds = self._since_drawn + seconds, 0.0 if paused else seconds
        self._until_update -= seconds
        for body in self.bodies:
            body.age += seconds
        if not self._wanted and self._until_update <= 0:
            self._start_update(elites)
        if self._wanted and all(each.done() for each in self._recordings):
            self._finish_update()

    def _start_update(self, elites: Elites) -> None:
        """Start to record each top elite that is new, or has changed and has played once."""
        shown = {body.elite.id: body for body in self.bodies}
        self._wanted, self._until_update = elites.kept[: self.size], _TURN
        self._newest_ids = self._newest_ids[1], max(elite.id for elite in elites.kept)
        for place, elite in enumerate(self._wanted):
            old = shown.get(elite.id)
            if not old or (old.elite.body != elite.body and old.age >= old.tile.length):
                self._recordings.append(self._worker.submit(_record, elites, place))

    def _finish_update(self) -> None:
        """Put the recorded bodies in the grid, best first, and keep a portrait of a new leader."""
        known = {body.elite.id: body for body in self.bodies}
        for body in map(Future.result, self._recordings):
            body.is_new = 0 < self._newest_ids[0] < body.elite.id  # born since the update before
            body.corner = known.get(body.elite.id, body).corner
            known[body.elite.id] = body
        wanted = [elite for elite in self._wanted[: self.size] if elite.id in known]
        self.bodies = [known[elite.id] for elite in wanted]
        for elite, body in zip(wanted, self.bodies, strict=True):
            score = labels.score_in(body.champion.task, elite.scores.score)
            body.tile = body.tile._replace(score=score)
        if (first := self.bodies[0]).elite.id != self._leader_id:
            leader, self._leader_id = Portrait.of_clip(first.tile.clip), first.elite.id
            self.leaders = [*self.leaders[1 - _MOST_LEADERS :], (leader, first.tile.score)]
        self._wanted, self._recordings, self._until_update = (), [], max(self._until_update, _REST)

    def draw(self, canvas: Canvas, box: Box, mouse: Point) -> list[Box]:
        """Draw the grid, with each tile sliding to its place, and return each body's box."""
        canvas.fill(box, theme.WELL)
        places, boxes = cells(box, self.size), []
        for vacant in places[len(self.bodies) :]:
            canvas.rect(vacant, None, 4, theme.RULE)
        share, self._since_drawn = 1 - math.exp(-self._since_drawn / _SLIDE), 0.0
        for body, place in zip(self.bodies, places, strict=False):
            home = np.array(place[:2])
            corner = home if body.corner is None or places != self._places else body.corner
            body.corner = corner + share * (home - corner)
            boxes.append(place._replace(x=body.corner.item(0), y=body.corner.item(1)))
        self._places = places
        for body, cell in reversed(list(zip(self.bodies, boxes, strict=True))):
            draw_tile(canvas, cell, body.tile, body.age % body.tile.length, cell.holds(mouse))
            if body.is_new and body.age < _NOVEL:
                badge(canvas, (cell.x + 32, cell.y + 19), "new", theme.WARM)
        return boxes


def _record(elites: Elites, place: int) -> LiveBody:
    """Build the elite at this place, and run the trial that its tile will play."""
    elite, champion = elites.kept[place], elites[place]
    tile = Tile(
        short_clip(champion, LOOP), f"No. {elite.id}", score="", note=labels.links(champion)
    )
    _ = tile.clip.framing  # worked out here, and not in the middle of a frame
    return LiveBody(elite, champion, tile)
