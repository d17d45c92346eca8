"""Lets the user choose what E evolves for: in a strip under the panel, and on a sheet."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from creatures.creature import Creature
from evolution.config import Config
from storage.errors import InputError
from viewer import theme
from viewer.drawing.canvas import Box, Canvas
from viewer.editor import goal
from viewer.editor.course_preview import draw_preview
from viewer.editor.goal import SearchGoal
from viewer.editor.messages import cautions, sentence
from viewer.view import Action, View, rule

HEIGHT = 124
_LABELS, _ROW = 92, 56  # canvas units on the sheet


class SearchChoice:
    """Holds the chosen goal, and draws the controls that change it."""

    def __init__(self, config: str, settings: Sequence[str] = ()) -> None:
        """Start with a config's goal. `settings` are from --set, and apply to any goal."""
        self._offered = goal.CONFIGS | {config: goal.CONFIGS.get(config, f"From --config {config}")}
        self._goals = {name: SearchGoal.of_config(name) for name in self._offered}
        self.goal, self._settings, self.sheet_open = self._goals[config], settings, False
        self._last: tuple[Creature, SearchGoal, Config | str] | None = None
        self._cautions: list[str] = []  # about the last config

    def config_for(self, body: Creature, other: SearchGoal | None = None) -> Config:
        """Make the config for the chosen goal or an `other`, or else raise an InputError."""
        return goal.config_for(body, other or self.goal, self._settings)

    def choose(self, chosen: SearchGoal) -> None:
        self.goal = chosen

    def choose_next(self) -> None:
        """Take the goal of the next config on offer."""
        goals = list(self._goals.values())
        after = goals.index(self.goal) + 1 if self.goal in goals else 0
        self.goal = goals[after % len(goals)]

    def toggle_sheet(self) -> None:
        self.sheet_open = not self.sheet_open

    def draw_strip(self, view: View, canvas: Canvas, box: Box, body: Creature) -> None:
        """Draw a button for each config, and one that names the goal and opens the sheet."""
        rule(canvas, box, "top")
        rule(canvas, box, "left")
        inner = box.inset(theme.MARGIN, 8, theme.MARGIN, 8)
        canvas.text("Evolve with", (inner.x, inner.y + 10), bold=True)
        step, note = (inner.width + 4) / len(self._goals), "Your own choice"
        for index, (config, own) in enumerate(self._goals.items()):
            place = Box(inner.x + index * step, inner.y + 24, step - 4, 28)
            choose, on = functools.partial(self.choose, own), own == self.goal
            view.button(canvas, place, Path(config).stem, choose, on, name=f"with {config}")
            note = self._offered[config] if on else note
        canvas.text(note, (inner.x, inner.y + 66), theme.SMALL, theme.MUTED, max_width=inner.width)
        label = f"Goal: {self.goal.for_body(body).words(body)}…"
        place = Box(inner.x, inner.y + 80, inner.width, 28)
        view.button(canvas, place, label, self.toggle_sheet, name="Goal")

    def draw_sheet(self, view: View, canvas: Canvas, body: Creature, evolve: Action) -> None:
        """Draw the rows of choices, and under them the body on its course or why it cannot work."""
        now, outcome = self.goal.for_body(body), self._outcome(body)
        card = view.sheet(canvas, 760, min(canvas.box.height - 24, 590))
        canvas.text("What to evolve for", (card.x, card.y + 8), theme.LARGE - 3, bold=True)
        water, room, notes = body.habitat == "water", card.inset(0, 36, 0, 44), goal.CONTROLLERS
        tasks = goal.IN_WATER if water else {name: name for name in goal.TASKS}
        ground = "" if isinstance(outcome, str) else goal.describe_terrain(outcome.world.terrain)
        rows: dict[str, tuple[Mapping[Any, str], str]] = {  # choices' labels, and a note
            "task": (tasks, now.describe_task()),
            "course": ({name: name for name in goal.COURSES}, ground),
            "controller": ({name: name for name in notes}, notes.get(now.controller, "")),
        }
        if water:
            del rows["course"]
        if gaits := now.gaits_for(body):
            rows["gait"] = {None: "auto"} | {name: name for name in gaits}, goal.GAITS[now.gait]
        for title, (labels, note) in rows.items():
            row, room = room.split_y(_ROW)
            canvas.text(title.capitalize(), (row.x, row.y + 14), bold=True)
            row, chosen = row.inset(_LABELS, 0, 0, 0), getattr(now, title)
            step = (row.width + 6) / max(len(goal.TASKS), len(labels))
            for index, (name, label) in enumerate(labels.items()):
                place = Box(row.x + index * step, row.y, step - 6, 28)
                changed = now.with_task(name) if title == "task" else now._replace(**{title: name})
                choose = functools.partial(self.choose, changed)
                view.button(canvas, place, label, choose, name == chosen, f"{title} {label}")
            canvas.text(
                note, (row.x + 2, row.y + 40), theme.SMALL, theme.MUTED, max_width=row.width
            )
        self._draw_outcome(canvas, room.inset(0, 4, 0, 0), outcome)
        place = Box(card.right - 100, card.bottom - 32, 100, 32)
        view.button(canvas, place, "Close", self.toggle_sheet)
        if not isinstance(outcome, str):
            view.button(canvas, place._replace(x=place.x - 108), "Evolve", evolve, on=True)
            at, max_width = (card.x, place.centre[1]), card.width - 220
            canvas.text(
                self._footnote(outcome), at, theme.SMALL + 1, theme.MUTED, max_width=max_width
            )

    def _draw_outcome(self, canvas: Canvas, box: Box, outcome: Config | str) -> None:
        """Draw a config's preview and the first warning, or else why there is no config."""
        if isinstance(outcome, str):
            canvas.rect(box, theme.WELL, 8)
            lines = canvas.wrap(sentence(outcome), box.width - 80)[:5]
            at = box.centre[0], box.centre[1] - 21 * (len(lines) - 1) / 2
            canvas.lines(lines, at, 21, theme.ALERT, align="centre", max_width=box.width - 20)
            return
        draw_preview(canvas, box, outcome)
        if self._cautions:
            size, max_width = theme.SMALL + 1, box.width - 24
            lines = canvas.wrap(sentence(self._cautions[0]), max_width, size)[:3]
            band = box.split_y(-12 - 18 * len(lines))[1]
            canvas.fill(band, theme.WELL)
            canvas.lines(
                lines, (band.x + 12, band.y + 15), 18, theme.ALERT, size=size, max_width=max_width
            )
        canvas.rect(box, None, 0, theme.RULE)

    def _footnote(self, config: Config) -> str:
        """Say how long the search takes, and what else it builds on."""
        words = [f"It searches for {config.search.time:g} s."] if config.search.time else []
        if self.goal.config:
            words.append(f"It builds on {Path(self.goal.config).name}.")
        return " ".join([*words, *["Your --set values apply."] * bool(self._settings)])

    def _outcome(self, body: Creature) -> Config | str:
        """Make the config, or else say why not. The answer is kept from frame to frame."""
        if self._last is None or self._last[0] is not body or self._last[1] != self.goal:
            try:
                config = self.config_for(body)
                self._cautions = cautions(body, config.task.feet_only)
                self._last = body, self.goal, config
            except InputError as error:
                self._last = body, self.goal, str(error) if error.file else error.problem
        return self._last[2]
