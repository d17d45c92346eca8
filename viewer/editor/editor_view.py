"""Runs the editor's window: it passes keys and the mouse to the tools, panel and commands."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from creatures.creature import Creature
from evolution.config import Config
from storage.errors import InputError
from viewer import theme
from viewer.drawing.canvas import Box, Canvas, Point
from viewer.editor import (
    bars,
    dressing,
    driving,
    goal,
    linkages,
    picture_tools,
    posing,
    search_choice,
    structure,
    tools,
    twins,
)
from viewer.editor.board import Board, Gesture
from viewer.editor.dialogs import Typing
from viewer.editor.draft import Draft
from viewer.editor.drop import drop_scene
from viewer.editor.filing import DraftView
from viewer.editor.messages import sentence, side_effects
from viewer.editor.property_panel import PropertyPanel
from viewer.editor.rows import Edit
from viewer.editor.searching import Searches
from viewer.editor.structure import Part
from viewer.replay.feed import Feed
from viewer.replay.player import ReplayView
from viewer.replay.playlist import Playlist, ReplayScene
from viewer.view import Action

_TOP, _FOOT, _SIDE = 52, 34, 290
_CLICK = 4  # canvas units that the mouse may slip in a click
_FIRST_USE = "The first time ever takes up to half a minute."


class EditorView(DraftView):
    """Shows a draft on a board, with a toolbar above it and a panel beside it."""

    keys = (
        ("D  U  W  F", "Draw a link, a muscle, a wheel or a wing"),
        ("M  P  J", "Move, pose, join"),
        ("I  X", "Open or place a picture to draw over; erase parts of it"),
        ("Click", "Select a link, joint or muscle; again for the next there"),
        ("T", "Give the selected limb a twin"),
        ("Tab, Return", "Type in the next value; accept it. Empty is the default"),
        ("Delete", "Delete what is selected"),
        ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
        ("Wheel, + − 0", "Zoom; 0 fits the body"),
        ("Right-drag", "Move the board"),
        ("Space", "Drop the body; Esc comes back"),
        ("E", "Evolve it and watch; Esc comes back"),
        ("L", "Teach it to take commands, and then play it"),
        ("G", "Choose E's goal: a task, a course and a controller"),
        ("C", "Choose the next ready-made goal: sprint, stroll or san"),
        ("Ctrl+S", "Save; with Shift, under another name"),
        ("Ctrl+O, Ctrl+N", "Open a creature, or start a new one"),
        ("Q", "Close"),
    )

    def __init__(
        self,
        draft: Draft,
        evolve: Callable[[Config], Feed],
        config: str = goal.USUAL,
        settings: Sequence[str] = (),
    ) -> None:
        """Set up the editor on a draft.

        `evolve` starts a search on another thread. `settings` change any config, as --set does.
        """
        super().__init__(draft)
        self.panel = PropertyPanel(self, self._apply)
        self._key_is_text = True
        self.search = search_choice.SearchChoice(config, settings)
        self._searches = Searches(evolve, self.search)
        self._worker, self._solver_ready = ThreadPoolExecutor(1, "editor"), False
        self._job: tuple[Future[Any], Callable[[Any], object]] | None = None
        self._open_draft(draft)

    def _open_draft(self, draft: Draft) -> None:
        """Go on with another draft, on a fresh board and with nothing selected."""
        self.draft, self.tool = draft, "Move" if draft.body.links else "Draw"
        self.board, self._shown_board = Board(draft.body), Board(draft.body)
        self.chosen: Part | None = None
        self.message = ""
        self._let_go()

    def _let_go(self) -> None:
        """Forget the drag in progress, with its preview."""
        self._pressed: Point | None = None
        self._gesture: Gesture | None = None
        self._preview: Creature | None = None
        self._dragged_to: Point | None = None
        self._moved = self._panning = False

    def _apply(self, edit: Edit) -> None:
        """Make an edit as one step that can be undone, and say what else it did."""
        before, body = self.draft.body, structure.checked(edit())
        self.draft.change(body)
        self.chosen = structure.find_again(before, body, self.chosen)
        self.message = side_effects(before, body)

    def _in_background(
        self, doing: str, work: Callable[[], Any], then: Callable[[Any], object]
    ) -> None:
        """Do slow work on a thread and `then` use its result, so that the window stays alive."""
        self.message, self._job = f"{doing}… {_FIRST_USE}", (self._worker.submit(work), then)

    def advance(self, seconds: float) -> None:
        """Use the result of any finished background job, and preview the drag in progress."""
        if self._job and self._job[0].done():
            (job, then), self._job, self.message = self._job, None, ""
            with self._showing_errors():
                then(job.result())
        # It draws seldom during a job, since a compiler needs the GIL.
        self.frame_rate = 10 if self._job else 60 if self._pressed else 30
        self._follow_drag()

    # Keys

    def key(self, key: str) -> None:
        """Pass a key to the open dialog, the field in use, the goal's sheet or the view."""
        # The S that answers a question must not also be typed into the next one.
        self._key_is_text = self._typing is not None or len(key) > 1
        with self._showing_errors():
            if self.dialog:
                self._answer(self.dialog, key)
            elif self.panel.typing:
                self._type(self.panel.typing, key)
            elif self.search.sheet_open:
                self._key_on_sheet(key)
            elif self._pressed and key == "escape":
                self._let_go()
            elif not self._pressed:
                super().key(key)

    def _key_on_sheet(self, key: str) -> None:
        """Act on a key while the goal's sheet hides the body, which must not change unseen."""
        if key in ("escape", "g"):
            self.search.toggle_sheet()
        elif key in ("e", "return"):
            self.evolve()
        elif key in ("c", "q", "ctrl+q"):
            self.on_key(key)

    def _type(self, typing: Typing, key: str) -> None:
        """Act on a key while a field of the panel is being typed in."""
        if key == "escape":
            self.panel.typing = None
        elif key in ("tab", "shift+tab"):
            self.on_key(key)
        elif key in ("return", "ctrl+s"):
            self.panel.accept()
            self.on_key(key)
        else:
            typing.key(key)

    @property
    def _typing(self) -> Typing | None:
        """Return the line being typed, if any: the open dialog's, or with no dialog the panel's."""
        return self.dialog.typing if self.dialog else self.panel.typing

    def on_text(self, text: str) -> None:
        """Type into the open field, unless the key behind this text was used as a command."""
        if self._typing and self._key_is_text:
            self._typing.insert(text)
        self._key_is_text = True

    def shortcuts(self) -> dict[str, Action]:
        return {
            **{tool.key: partial(self._pick, name) for name, tool in tools.TOOLS.items()},
            **dict.fromkeys(("ctrl+y", "ctrl+shift+z"), partial(self._undo_or_redo, "redo")),
            **dict.fromkeys(("delete", "backspace"), self._delete),
            **dict.fromkeys(("q", "ctrl+q"), self.on_close),
            "ctrl+z": partial(self._undo_or_redo, "undo"),
            "ctrl+s": self.save,
            "ctrl+shift+s": self._ask_where,
            "ctrl+o": self.open,
            "ctrl+n": self.new,
            "space": self.drop,
            "e": self.evolve,
            "l": self.teach,
            "c": self.search.choose_next,
            "g": self.search.toggle_sheet,
            "t": self._twin,
            "tab": partial(self.panel.next_field, self.draft, 1),
            "shift+tab": partial(self.panel.next_field, self.draft, -1),
            "+": partial(self.board.zoom, 2, self.board.camera.box.centre),
            "-": partial(self.board.zoom, -2, self.board.camera.box.centre),
            "0": partial(setattr, self.board, "fitted", False),
            "escape": partial(setattr, self, "chosen", None),
        }

    # The mouse

    def press(self, point: Point, button: int = 1) -> None:
        """Accept what is being typed in the panel, and then handle the press."""
        with self._showing_errors():
            if self.panel.typing and not self.dialog:
                self.panel.accept()
                self.draw(self._canvas)  # buttons act on the body as it was last drawn
            super().press(point, button)

    @property
    def _covered(self) -> bool:
        """Tell whether a dialog or the goal's sheet lies over the board."""
        return self.dialog is not None or self.search.sheet_open

    def on_press(self, point: Point, button: int) -> None:
        """Begin a drag with the tool that is on, or else one that pans the board."""
        if self._covered or self._pressed or not self.board.camera.box.holds(point):
            return
        self.board.show(self.draft.body)
        self._pressed, self.message = point, ""
        if button == 1:
            self._gesture = tools.gesture(self.tool, self.board, point, self.chosen)
        self._panning = self._gesture is None

    def on_move(self, point: Point) -> None:
        """Once the mouse has gone farther than a click's slip, pan or note where the drag is."""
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
        """Preview the drag at the mouse's latest place, once a frame however fast it reports."""
        if self._gesture and self._dragged_to and (self._solver_ready or self.tool != "Pose"):
            with self._showing_errors():
                point, self._dragged_to = self._dragged_to, None
                if tools.TOOLS[self.tool].adds:
                    self._preview = None  # so that nothing is added if the gesture raises
                self._preview = self._gesture(point)

    def on_release(self, point: Point) -> None:
        """End a drag by making its edit, or take it as a click if the mouse has not moved."""
        if self._pressed is None:
            return
        self.on_move(point)
        self._follow_drag()
        body, clicked, start = self._preview, not self._moved, self._pressed
        erasing = self.tool == "Erase" and not self._panning
        self._let_go()
        if erasing:
            end = None if clicked else point
            with self._showing_errors():
                self._apply(partial(picture_tools.erased, self.board, self.chosen, start, end))
        elif body:
            before = self.draft.body
            self._apply(lambda: body)
            self.chosen = _newest(before, body) or self.chosen
        elif clicked:
            with self._showing_errors():
                self._click(point)

    def _click(self, point: Point) -> None:
        """Select what is there. With the Join tool, hinge it to the link that was selected."""
        body, first = self.draft.body, self.chosen
        if self.tool != "Join":
            self.chosen = self.board.part_at(point, first)
            return
        hit = self.board.hit(point)
        self.chosen = Part("links", body.link_index(hit.link)) if hit else None
        if hit and first and first.section == "links" and first != self.chosen:
            self._apply(lambda: linkages.join(body, body.links[first.row].name, hit.link))
            self.chosen = Part("joints", len(body.joints))

    def on_wheel(self, steps: float) -> None:
        """Scroll the panel if the mouse is over it, or else zoom the board."""
        if self._covered:
            return
        if self.panel.box.holds(self.mouse):
            self.panel.scroll -= 30 * steps
        elif not self._pressed:
            self.board.zoom(steps, self.mouse)

    # Commands

    def _pick(self, tool: str) -> None:
        """Turn a tool on. Pose loads its solver, and a picture tool asks for a missing picture."""
        self.tool, self.message = tool, ""
        if tool == "Join":
            self.chosen = None  # the next click chooses the first of the two links
        if tool in picture_tools.NAMES and not self.draft.body.skins:
            self._prompt("Open a picture", picture_tools.WHAT_TO_OPEN, "", "Open", self._wear)
            self.tool = "Draw"
        if tool == "Pose" and not self._solver_ready:
            self._in_background("Loading the solver", posing.prepare_posing, self._solver_loaded)

    def _wear(self, name: str) -> None:
        """Put the picture in this file on the body, and show it whole."""
        self._let_go()
        self._apply(lambda: dressing.dressed(self.draft.body, None, name))
        self.tool = "Picture" if self.draft.body.links else "Draw"
        self.chosen, self.panel.typing, self.board.fitted = None, None, False

    def _solver_loaded(self, _: None) -> None:
        """Let the Pose tool's drags take effect, now that the solver has loaded."""
        self._solver_ready = True

    def _delete(self) -> None:
        if self.chosen:
            self._apply(partial(structure.remove, self.draft.body, self.chosen))

    def _twin(self) -> None:
        """Copy the limb that the selected link, joint or muscle is in."""
        body, part = self.draft.body, self.chosen
        if part is None:
            raise InputError("select a link of a limb first")
        selected = structure.listed(body, part.section)[part.row]
        link = selected.name if part.section == "links" else selected.child
        self._apply(lambda: twins.twin_limb_of(body, link))
        self.message = "Its twin lies behind it. Click the limb again to select the twin."

    def _undo_or_redo(self, which: str) -> None:
        """Take one step, "undo" or "redo", and keep the selected part if it is still there."""
        before, step = self.draft.body, self.draft.undo if which == "undo" else self.draft.redo
        self.message = "" if step() else f"Nothing to {which}."
        self.chosen = structure.find_again(before, self.draft.body, self.chosen)

    def drop(self) -> None:
        """Drop the body, and show its fall."""

        def show(scene: ReplayScene) -> None:
            self.child = ReplayView(Playlist([], scene=scene), details=False)

        body = structure.finished(self.draft.body)
        self._in_background("Loading the physics", lambda: drop_scene(body), show)

    def evolve(self) -> None:
        """Start a search for the chosen goal, and watch it."""
        self.child = self._searches.evolve(self.draft.body)
        self.message = self._searches.how_to_return("E")

    def teach(self) -> None:
        """Teach the body to take commands, watch it learn, and then play it."""
        self.child = self._searches.teach(self.draft.body)
        self.message = self._searches.how_to_return("L")

    def on_close(self) -> None:
        """Finish what is being typed or dragged, and close unless there are changes to save."""
        self.child, self.helping, self.search.sheet_open = None, False, False
        self._let_go()
        with self._showing_errors():
            self.panel.accept()
        self.panel.typing = None
        super().on_close()

    # Drawing

    def paint(self, canvas: Canvas) -> None:
        """Draw the board, the side panel, the toolbar and the status, and over them any dialog."""
        top, box = canvas.box.split_y(_TOP)
        box, foot = box.split_y(-_FOOT)
        box, side = box.split_x(-_SIDE)
        self._canvas, body = canvas, self._preview or self.draft.body
        # Gestures find their places on `board`, which holds the body as it was before the drag.
        self._shown_board.show(body)
        self._shown_board.camera, self._shown_board.fitted = self.board.camera, self.board.fitted
        chosen = structure.find_again(self.draft.body, body, self.chosen)
        with canvas.clipped(box):
            self._shown_board.draw(canvas, box, chosen)
            self._paint_tool_marks(canvas)
        self.board.camera, self.board.fitted = self._shown_board.camera, True
        # The whole body's warnings take too long to find in each frame of a drag.
        self.panel.show(body if chosen else self.draft.body, chosen)
        side, strip = side.split_y(-search_choice.HEIGHT)
        self.panel.draw(canvas, side)
        self.search.draw_strip(self, canvas, strip, body)
        self._paint_toolbar(canvas, top)
        self._paint_status(canvas, foot)
        if self.search.sheet_open:
            self.search.draw_sheet(self, canvas, body, self.evolve)
        if self.dialog:
            self.dialog.draw(self, canvas, self._choosing, self.problem)

    def _paint_tool_marks(self, canvas: Canvas) -> None:
        """Draw what the tool shows beside the body: a frame, or a drag that has no preview."""
        if self.tool == "Picture":
            picture_tools.draw_frame(canvas, self._shown_board, self.chosen)
        elif self.tool == "Erase" and self._pressed and not self._panning:
            picture_tools.draw_eraser(canvas, self._pressed, self.mouse)
        elif self.tool == "Muscle" and self._pressed and self._gesture and not self._preview:
            canvas.line([self._pressed, self.mouse], theme.ACCENT, 2.5, dashed=True)

    def _paint_status(self, canvas: Canvas, foot: Box) -> None:
        """Draw the latest problem or message, or else the tool's hint."""
        problem = sentence(self.problem) if self.problem and not self.dialog else ""
        words = problem or self.message or tools.TOOLS[self.tool].hint
        ink = theme.ALERT if problem else theme.INK if self.message else theme.MUTED
        bars.draw_status(canvas, foot, words, ink)

    def _paint_toolbar(self, canvas: Canvas, bar: Box) -> None:
        """Draw a button for each tool and command."""
        picture_tools.draw_buttons(self, canvas, self._shown_board, self.tool, self._pick)
        in_bar = (name for name in tools.TOOLS if name not in picture_tools.NAMES)
        picks = {name: partial(self._pick, name) for name in in_bar}
        groups: list[dict[str, Action]] = [
            {name: pick for name, pick in picks.items() if tools.TOOLS[name].adds},
            {name: pick for name, pick in picks.items() if not tools.TOOLS[name].adds},
            {word: partial(self._undo_or_redo, word.lower()) for word in ("Undo", "Redo")},
            {"Drop": self.drop, "Evolve": self.evolve, "Teach and play": self.teach},
            {"New": self.new, "Open": self.open, "Save": self.save},
        ]
        bars.draw_toolbar(self, canvas, bar, groups, self.tool)


def _newest(before: Creature, body: Creature) -> Part | None:
    """Find the link or the muscle that a drag has added, if it added one."""
    if len(body.links) > len(before.links):
        return Part("links", len(body.links) - 1)
    if len(muscles := driving.muscles(body)) > len(driving.muscles(before)):
        return Part("actuators", max(muscles))
    return None
