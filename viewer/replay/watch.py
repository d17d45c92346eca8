"""Shows a running search: its best few as ghosts, or its bodies, beside its fitness curve."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from evolution.champion import Champion
from evolution.runs.ancestry import has_bodies
from evolution.runs.crowning import Elites
from evolution.runs.input_files import read_champion
from evolution.runs.outcomes import Progress
from evolution.runs.zoo import read_zoo
from evolution.workers.threads import all_cores
from storage.errors import InputError
from viewer import theme
from viewer.clip import Clip
from viewer.drawing.canvas import Box, Canvas
from viewer.figure import CreatureFigure, own_colour
from viewer.replay import panels
from viewer.replay.brain import draw_brain
from viewer.replay.feed import Feed
from viewer.replay.lineage import playlist_for
from viewer.replay.live_zoo import LiveZoo
from viewer.replay.playback import PlaybackView, neighbour
from viewer.replay.player import ReplayView
from viewer.replay.playlist import Playlist, ReplayScene
from viewer.replay.portrait_panel import capacity, draw_portraits
from viewer.replay.renderer import SceneRenderer, draw_header, readings
from viewer.view import Action, View, rule
from worlds.engines import open_simulator
from worlds.simulator import Simulator
from worlds.trials import Purpose

GHOSTS = (0, 3, 7, 12, 20)
_TURN = 6.0  # s, at most, that one generation is on show
_FIRST_TURN = 3.0  # s: the first generations improve fastest
_NOTICE = 0.6  # s before a turn ends, at which the next generation's trials begin
_FRAME_RATE = 60 if all_cores() > 4 else 25  # on a small machine, the search comes first
_BAR, _SIDE, _SIDE_OF_A_ZOO = 44, 370, 290
_GHOST = theme.series(6)
_ACTIVITIES_OF_BODIES = {"finals": "Picking the zoo and its champion", "audit": "Auditing the zoo"}
_ACTIVITIES = {"finals": "Picking the champion", "audit": "Auditing the champion"}


class WatchView(PlaybackView):
    """Shows a search as it runs, and then its champion's replay.

    It runs trials of its own, and never touches the search.
    """

    keys = (
        ("Space", "Pause the picture; the search goes on"),
        ("N", "Bring on the newest generation now"),
        ("↑ ↓", "More or fewer ghosts, or bodies, up to 20"),
        ("Click a body", "While bodies evolve: play it; Esc comes back"),
        ("+ − 0, wheel", "Zoom in, out, or back"),
        ("B", "Show or hide the leader's brain"),
        ("F11", "Full screen"),
        ("Esc, Q", "Close; the search goes on"),
    )

    def __init__(
        self,
        feed: Feed,
        ghosts: int = GHOSTS[2],
        afterwards: Callable[[Champion], View] | None = None,
    ) -> None:
        """`afterwards` makes a view of the champion, to be shown in the place of its replay."""
        super().__init__()
        self._afterwards = afterwards
        self.feed, self.ghosts, self.show_brain = feed, ghosts, True
        self.renderer: SceneRenderer | None = None
        self.generation, self._turn = 0, 0.0  # the one on show, and its seconds on show
        self._simulator: Simulator | None = None
        self._figure = CreatureFigure(feed.experiment.creature)
        self._worker = ThreadPoolExecutor(1, "watch")
        self._next: Future[tuple[SceneRenderer, int]] | None = None
        self.zoo = LiveZoo(self._worker)
        self._has_shown_champion = False

    @property
    def _elites(self) -> Elites | tuple[()]:
        """Return the search's best bodies. There are none unless bodies are evolving."""
        return self.feed.latest.elites if self.feed.latest else ()

    @property
    def title(self) -> str:
        rows = self.feed.history
        progress = f", generation {rows[-1].generation}" if rows else ""
        return f"evogait evolve: {self.feed.experiment.creature.name}{progress}"

    def advance(self, seconds: float) -> None:
        """Play on. As a generation's turn on show ends, record the newest and then swap it in.

        A finished search opens its champion instead, and a search of bodies updates their grid.
        """
        if self.feed.finished and not self.feed.problem:
            self._show_champion()
            return
        is_empty = not (self.renderer or self.zoo.bodies)
        self.frame_rate = 10 if is_empty else _FRAME_RATE
        if elites := self._elites:
            self.zoo.advance(seconds, elites, paused=not self.is_playing)
            return
        if self.is_playing:
            self.time = min(self.time + seconds, self._turn)
        latest, due = self.feed.latest, self.time >= self._turn - _NOTICE
        if self._next is None and latest and len(latest.genomes) and due:
            generation = self.feed.history[-1].generation if self.feed.history else 0
            self._next = self._worker.submit(self._record, latest, generation)
        if self._next and self._next.done() and self.time >= self._turn:
            longest = _TURN if self.renderer else _FIRST_TURN
            (self.renderer, self.generation), self._next, self.time = self._next.result(), None, 0.0
            self._turn = min(self.renderer.scene.duration, longest)

    def _show_champion(self) -> None:
        """Open the finished run's replay, and close this view once that has been closed."""
        if self._has_shown_champion:
            self.closed = True
            return
        try:
            champion = read_champion(folder := self.feed.folder)
            self.child = (
                self._afterwards(champion) if self._afterwards else _replay(champion, folder)
            )
        except InputError as error:
            self.feed.problem = str(error)
        else:
            self._has_shown_champion = True

    def _play(self, champion: Champion) -> None:
        """Open a replay of one body, over this view."""
        self.child = ReplayView(Playlist([(champion.creature.name, champion)]))
        self.child.frame_rate = _FRAME_RATE

    def _record(self, progress: Progress, generation: int) -> tuple[SceneRenderer, int]:
        """Run one trial of a generation's best genomes, as a leader and its ghosts."""
        experiment = self.feed.experiment
        simulator = self._simulator = self._simulator or open_simulator(experiment)
        duration = min(experiment.task.duration, _TURN)
        trial = simulator.trials([generation, Purpose.REPORT], duration, count=1)
        name, genomes = experiment.creature.name, np.array(progress.genomes[: self.ghosts + 1])
        colour = own_colour(experiment.creature)
        clips = [
            Clip(name, _GHOST if rank else colour, simulator, genome, trial, self._figure)
            for rank, genome in enumerate(genomes)
        ]
        others = f", and the next {len(clips) - 1} as ghosts" if len(clips) > 1 else ""
        caption = f"its best {name}{others}"
        scene = ReplayScene(clips, f"Generation {generation}", caption, trial.duration, ghosts=True)
        return SceneRenderer(scene), generation

    def shortcuts(self) -> dict[str, Action]:
        return super().shortcuts() | {
            "b": self.toggler("show_brain"),
            "n": partial(self._refresh, 0),
            "up": partial(self._refresh, 1),
            "down": partial(self._refresh, -1),
        }

    def _refresh(self, steps: int) -> None:
        """Show the newest generation now, and move `steps` along the counts of ghosts or bodies."""
        if self._elites:
            self.zoo.refresh(steps)
            return
        if self._next:
            self._next.cancel()
        self.ghosts, self._turn, self._next = neighbour(GHOSTS, self.ghosts, steps), self.time, None

    def paint(self, canvas: Canvas) -> None:
        """Draw the status bar, and the grid of bodies or else the generation's best few."""
        box, bar = canvas.box.split_y(-_BAR)
        self._paint_bar(canvas, bar)
        if self._elites:
            self._paint_zoo(canvas, box)
        else:
            self._paint_ghosts(canvas, box)

    def _paint_zoo(self, canvas: Canvas, box: Box) -> None:
        """Draw the grid of bodies, beside the fitness curve and the leaders so far."""
        box, side = box.split_x(-min(_SIDE_OF_A_ZOO, 0.27 * box.width))
        cells = self.zoo.draw(canvas, box, self.mouse)
        for body, cell in zip(self.zoo.bodies, cells, strict=True):
            self.buttons[body.tile.title] = cell, partial(self._play, body.champion)
        curve, below = side.split_y(0.38 * side.height)
        panels.draw_fitness(canvas, curve, self.feed.history)
        leaders = self.zoo.leaders[-capacity(below) :]
        draw_portraits(canvas, below, "Leaders so far", "", leaders, len(leaders) - 1)
        rule(canvas, below, "top")
        rule(canvas, side, "left")

    def _paint_ghosts(self, canvas: Canvas, box: Box) -> None:
        """Draw a generation's best few, beside the fitness curve and the leader's brain."""
        box, side = box.split_x(-min(_SIDE, 0.36 * box.width))
        curve, history = side, self.feed.history
        if self.renderer is None:
            canvas.gradient(box, *theme.SKY)
            words = "Waiting for the first generation…"
            canvas.text(words, box.centre, theme.LARGE - 4, theme.MUTED, "centre")
        else:
            scene, focus = self.renderer.scene, self.renderer.focus(self.time)
            self.renderer.draw(canvas, box, self.time, self.zoom)
            draw_header(canvas, box, scene.title, scene.caption, readings(focus, self.time)[1:])
            if self.show_brain:
                curve, below = side.split_y(0.42 * side.height)
                draw_brain(canvas, below, focus, self.time)
                rule(canvas, below, "top")
        has_cursor = self.generation and history
        shown_row = max(self.generation - history[0].generation, 0) if has_cursor else None
        panels.draw_fitness(canvas, curve, history, marked=shown_row)
        rule(canvas, side, "left")

    def _paint_bar(self, canvas: Canvas, bar: Box) -> None:
        """Draw the progress bar and the status, or else the problem that stopped the search."""
        rule(canvas, bar, "top")
        y, left, latest = bar.centre[1], bar.x + theme.MARGIN + 2, self.feed.latest
        keys = Box(bar.right - 78, y - 14, 66, 28)
        self.button(canvas, keys, "? Keys", self.toggle_help)
        if problem := self.feed.problem:
            canvas.text(
                problem, (left, y), theme.SMALL + 1, theme.ALERT, max_width=keys.x - left - 12
            )
            return
        reach = left + 0.2 * bar.width
        canvas.line([(left, y), (reach, y)], theme.RULE, 6)
        if latest:
            done = left + (reach - left) * min(latest.fraction, 1) + 0.01
            canvas.line([(left, y), (done, y)], theme.ACCENT, 6)
        canvas.text(self._status(), (reach + 18, y), theme.SMALL + 1, max_width=keys.x - reach - 30)

    def _status(self) -> str:
        """Say in one line what the search is doing, and how fast."""
        latest, history = self.feed.latest, self.feed.history
        if latest is None or not history:
            return "Starting…"
        best = self.feed.experiment.task.show(history[-1].best_score)
        whose = f"the best of {len(latest.elites)} kinds:" if latest.elites else "its best"
        searching = f"Generation {history[-1].generation} ({latest.activity})   ·   {whose} {best}"
        activities = _ACTIVITIES_OF_BODIES if latest.elites else _ACTIVITIES
        doing = activities.get(latest.activity, searching)
        return f"{doing}   ·   {latest.trials_per_second:,.0f} trials a second"


def _replay(champion: Champion, folder: Path) -> ReplayView:
    """Make the replay of a finished run, open at its champion."""
    zoo = read_zoo(folder) if has_bodies(folder) else ()
    playlist = playlist_for([(champion.creature.name, champion)], None, folder, zoo)
    return ReplayView(playlist, tour=False)
