"""The editor's window: tools, the board, the side panel, and saving, dropping and evolving."""

import functools
import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from creatures.creature import Creature
from viewer.drawing import theme
from viewer.drawing.canvas import Box, Canvas, Point
from viewer.editor import search_choice, shaping, structure, tools
from viewer.editor.board import Board
from viewer.editor.dialogs import Typing
from viewer.editor.draft import Draft
from viewer.editor.drop import drop_scene
from viewer.editor.filing import DraftView
from viewer.editor.forms import Edit
from viewer.editor.inspector import Inspector
from viewer.editor.structure import Part
from viewer.replay.feed import Feed
from viewer.replay.player import ReplayView
from viewer.replay.programme import Programme, ReplayScene
from viewer.replay.watch import WatchView
from viewer.view import Action, rule

_TOP, _FOOT, _SIDE = 52, 34, 290
_CLICK = 4  # canvas units that the mouse may slip in a click
_FIRST_USE = "The first time ever takes up to half a minute."


class EditorView(DraftView):
    keys = (
        ("D  M  P  J", "The tools: draw, move, pose, join"),
        ("Click", "Select a link or a joint; again for the next one there"),
        ("Tab, Return", "Type in the next value; accept it. Empty is the default"),
        ("Delete", "Delete what is selected"),
        ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
        ("Wheel, + − 0", "Zoom; 0 fits the body"),
        ("Right-drag", "Move the board"),
        ("Space", "Drop the body; Esc comes back"),
        ("E", "Evolve it and watch; Esc comes back"),
        ("C", "Choose what E evolves with: sprint, stroll or san"),
        ("Ctrl+S", "Save; with Shift, under another name"),
        ("Ctrl+O, Ctrl+N", "Open a creature, or start a new one"),
        ("Q", "Close"),
    )

    def __init__(
        self,
        draft: Draft,
        evolve: Callable[[Creature, str], Feed],
        config: str = search_choice.USUAL,
    ) -> None:
        """`evolve` starts a search with a config, on another thread."""
        super().__init__(draft)
        self._evolve, self.inspector = evolve, Inspector(self, self._apply)
        self._key_was_typed = True
        self.search = search_choice.SearchChoice(config)
        self.run: tuple[tuple[Creature, str], Feed] | None = None
        self._backstage, self._solver_ready = ThreadPoolExecutor(1, "editor"), False
        self._job: tuple[Future[Any], Callable[[Any], object]] | None = None
        self._take(draft)

    def _take(self, draft: Draft) -> None:
        self.draft, self.tool = draft, "Move" if draft.body.links else "Draw"
        self.board, self._picture = Board(draft.body), Board(draft.body)
        self.chosen: Part | None = None
        self._let_go()

    def _let_go(self) -> None:
        self._pressed: Point | None = None
        self._gesture: tools.Gesture | None = None
        self._preview: Creature | None = None
        self._dragged_to: Point | None = None
        self._moved = self._panning = False

    def _apply(self, edit: Edit) -> None:
        before = self.draft.body
        self.draft.change(structure.checked(edit()))
        if self.chosen and _count(before) != _count(self.draft.body):
            self.chosen = None
        self.message = ""

    def _later(self, doing: str, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """The window stays alive while something is compiled."""
        self.message, self._job = f"{doing}… {_FIRST_USE}", (self._backstage.submit(work), then)

    def advance(self, seconds: float) -> None:
        if self._job and self._job[0].done():
            (job, then), self._job, self.message = self._job, None, ""
            with self._telling():
                then(job.result())
        self.frame_rate = (
            10 if self._job else 60 if self._pressed else 30
        )  # a compiler needs the GIL
        self._follow_drag()

    # Keys

    def key(self, key: str) -> None:
        # The S that answers a question must not also be typed into the next one.
        self._key_was_typed = self._typing is not None or len(key) > 1
        with self._telling():
            if self.dialog:
                self._answer(self.dialog, key)
            elif self.inspector.typing:
                self._type(self.inspector.typing, key)
            elif self._pressed and key == "escape":
                self._let_go()
            elif not self._pressed:
                super().key(key)

    def _type(self, typing: Typing, key: str) -> None:
        if key == "escape":
            self.inspector.typing = None
        elif key in ("tab", "shift+tab"):
            self.on_key(key)
        elif key in ("return", "ctrl+s"):
            self.inspector.accept()
            self.on_key(key)
        else:
            typing.key(key)

    @property
    def _typing(self) -> Typing | None:
        return self.dialog.typing if self.dialog else self.inspector.typing

    def on_text(self, text: str) -> None:
        if self._typing and self._key_was_typed:
            self._typing.insert(text)
        self._key_was_typed = True

    def on_key(self, key: str) -> None:
        actions: dict[str, Action] = {
            **{name[0].lower(): functools.partial(self._pick, name) for name in tools.HINTS},
            **dict.fromkeys(("ctrl+y", "ctrl+shift+z"), self.redo),
            **dict.fromkeys(("delete", "backspace"), self._delete),
            **dict.fromkeys(("q", "ctrl+q"), self.on_close),
            "ctrl+z": self.undo,
            "ctrl+s": self.save,
            "ctrl+shift+s": self._ask_where,
            "ctrl+o": self.open,
            "ctrl+n": self.new,
            "space": self.drop,
            "e": self.evolve,
            "c": self.search.choose_next,
        }
        if key in actions:
            actions[key]()
        elif key in ("tab", "shift+tab"):
            self.inspector.next_field(self.draft, 1 if key == "tab" else -1)
        elif key in ("+", "=", "-"):
            self.board.zoom(-2 if key == "-" else 2, self.board.camera.box.centre)
        elif key == "0":
            self.board.fitted = False
        elif key == "escape":
            self.chosen = None

    # The mouse

    def press(self, point: Point, button: int = 1) -> None:
        with self._telling():
            if self.inspector.typing and not self.dialog:
                self.inspector.accept()
                self.draw(self._canvas)  # buttons act on the body as it was last drawn
            super().press(point, button)

    def on_press(self, point: Point, button: int) -> None:
        if self.dialog or self._pressed or not self.board.camera.box.holds(point):
            return
        self.board.show(self.draft.body)
        self._pressed, self.message = point, ""
        if button == 1:
            self._gesture = tools.gesture(self.tool, self.board, point, self.chosen)
        self._panning = self._gesture is None

    def on_move(self, point: Point) -> None:
        if self._pressed is None or not (self._moved or math.dist(point, self._pressed) > _CLICK):
            return
        self._moved = True
        if self._panning:
            camera = self.board.camera
            (x, y), (u, v) = self._pressed, point
            middle = camera.world((camera.box.centre[0] + x - u, camera.box.centre[1] + y - v))
            self.board.camera, self._pressed = camera._replace(centre=middle), point
        else:
            self._dragged_to = point

    def _follow_drag(self) -> None:
        """Once a frame, however fast the mouse reports."""
        if self._gesture and self._dragged_to and (self._solver_ready or self.tool != "Pose"):
            with self._telling():
                point, self._dragged_to = self._dragged_to, None
                self._preview = self._gesture(point)

    def on_release(self, point: Point) -> None:
        if self._pressed is None:
            return
        self.on_move(point)
        self._follow_drag()
        body, clicked = self._preview, not self._moved
        self._let_go()
        if body:
            drawn = len(body.links) > len(self.draft.body.links)
            self.draft.change(body)
            self.chosen = Part("links", len(body.links) - 1) if drawn else self.chosen
        elif clicked:
            with self._telling():
                self._click(point)

    def _click(self, point: Point) -> None:
        body, first = self.draft.body, self.chosen
        if self.tool != "Join":
            self.chosen = self.board.part_at(point, first)
            return
        hit = self.board.hit(point)
        self.chosen = Part("links", body.link_index(hit.link)) if hit else None
        if hit and first and first.section == "links" and first != self.chosen:
            self.draft.change(shaping.join(body, body.links[first.row].name, hit.link))
            self.chosen = Part("joints", len(body.joints))

    def on_wheel(self, steps: float) -> None:
        if self.inspector.box.holds(self.mouse):
            self.inspector.scroll -= 30 * steps
        elif not self.dialog and not self._pressed:
            self.board.zoom(steps, self.mouse)

    # Commands

    def _pick(self, tool: str) -> None:
        self.tool, self.message = tool, ""
        if tool == "Join":
            self.chosen = None
        if tool == "Pose" and not self._solver_ready:
            self._later("Loading the solver", shaping.prepare_posing, self._solver_loaded)

    def _solver_loaded(self, _: None) -> None:
        self._solver_ready = True

    def _delete(self) -> None:
        if self.chosen:
            self._apply(functools.partial(structure.remove, self.draft.body, self.chosen))

    def undo(self) -> None:
        self._travel(self.draft.undo, "undo")

    def redo(self) -> None:
        self._travel(self.draft.redo, "redo")

    def _travel(self, step: Callable[[], bool], word: str) -> None:
        before = self.draft.body
        self.message = "" if step() else f"Nothing to {word}."
        if _count(before) != _count(self.draft.body):
            self.chosen = None

    def drop(self) -> None:
        def show(scene: ReplayScene) -> None:
            self.child = ReplayView(Programme.of(scene), details=False)

        body = structure.finished(self.draft.body)
        self._later("Loading the physics", lambda: drop_scene(body), show)

    def evolve(self) -> None:
        """A body that is being evolved with this config, or has been, shows that run again."""
        asked = structure.finished(self.draft.body), self.search.config
        if self.run is None or self.run[0] != asked or self.run[1].problem:
            self.run = asked, self._evolve(*asked)
        self.child = WatchView(self.run[1])
        self.message = f"Its run is in {self.run[1].folder}. E shows it again."

    def on_close(self) -> None:
        self.child, self.helping = None, False
        self._let_go()
        with self._telling():
            self.inspector.accept()
        self.inspector.typing = None
        super().on_close()

    # Drawing

    def paint(self, canvas: Canvas) -> None:
        top, box = canvas.box.split_y(_TOP)
        box, foot = box.split_y(-_FOOT)
        box, side = box.split_x(-_SIDE)
        self._canvas, body = canvas, self._preview or self.draft.body
        # Gestures find their places on `board`, which holds the body as it was before the drag.
        self._picture.show(body)
        self._picture.camera, self._picture.fitted = self.board.camera, self.board.fitted
        with canvas.clipped(box):
            self._picture.draw(canvas, box, self.chosen)
        self.board.camera, self.board.fitted = self._picture.camera, True
        self.inspector.show(body, self.chosen)
        side, strip = side.split_y(-search_choice.HEIGHT)
        self.inspector.draw(canvas, side)
        self.search.draw(self, canvas, strip)
        self._paint_toolbar(canvas, top)
        rule(canvas, foot, "top")
        problem = "" if self.dialog else self.problem[:1].upper() + self.problem[1:]
        words, ink = problem or self.message or tools.HINTS[self.tool], theme.MUTED
        at, most = (theme.MARGIN, foot.centre[1]), foot.width - 2 * theme.MARGIN
        canvas.text(words, at, theme.SMALL + 1, theme.ALERT if problem else ink, most=most)
        if self.dialog:
            self.dialog.draw(self, canvas, self._choosing, self.problem)

    def _paint_toolbar(self, canvas: Canvas, bar: Box) -> None:
        rule(canvas, bar._replace(y=bar.bottom), "top")
        groups: list[dict[str, Action]] = [
            {name: functools.partial(self._pick, name) for name in tools.HINTS},
            {"Undo": self.undo, "Redo": self.redo},
            {"Drop": self.drop, "Evolve": self.evolve},
            {"New": self.new, "Open": self.open, "Save": self.save},
        ]
        x, y = bar.x + 12, bar.centre[1] - 15
        for group in groups:
            for label, action in group.items():
                self.button(canvas, Box(x, y, 62, 30), label, action, label == self.tool)
                x += 66
            x += 18
        self.button(canvas, Box(bar.right - 78, y, 66, 30), "? Keys", self.toggle_help)


def _count(body: Creature) -> int:
    """A selection is a row number, which holds for as long as this does."""
    return len(body.links) + len(body.joints)
