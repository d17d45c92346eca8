"""Shows a replay: a scene, its panels, and the controls for time and for touching a creature."""

import math
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from creatures.geometry import GRAVITY
from evolution.runs.ancestry import is_of_bodies
from numerics.records import Floats
from viewer import theme
from viewer.clip import Clip
from viewer.drawing.canvas import Box, Canvas, Point
from viewer.figure import Pose
from viewer.replay import panels
from viewer.replay.brain import draw_brain
from viewer.replay.lineage import LineagePlaylist
from viewer.replay.playback import BAR, NOWHERE, PlaybackView
from viewer.replay.playlist import Playlist
from viewer.replay.portrait_panel import capacity, draw_portraits
from viewer.replay.push_marks import draw_arrow
from viewer.replay.renderer import SceneRenderer, draw_header, readings
from viewer.replay.zoo_panel import ZooPanel
from viewer.replay.zoo_view import ZooView
from viewer.view import Action, badge, rule
from viewer.zoo_chart import ZooChart

_SIDE = 390  # canvas units
_FULL_PUSH = 220  # canvas units of drag
_LEAST_PUSH = 6  # canvas units of drag: a shorter one is a click


class Grip(NamedTuple):
    """Says where the mouse holds a creature, while a push is aimed."""

    clip: Clip
    link: int
    point: Point  # on the link, as drawn
    pressed: Point  # on the canvas


class ReplayView(PlaybackView):
    """Plays a playlist's scenes, and answers the keys and the mouse."""

    keys: ClassVar[tuple[tuple[str, str], ...]] = (
        ("Space", "Pause or play"),
        ("← →", "One tick back or on; with Shift, one second"),
        ("↑ ↓", "Faster or slower, from 0.1× to 8×"),
        ("R", "Back to the start of the recorded run"),
        ("+ − 0, wheel", "Zoom in, out, or back"),
        ("B  F  T", "Show or hide the brain, footfalls, trail"),
        ("Drag a creature", "Push it, as you let go"),
        ("Drag the target", "Lead it somewhere else"),
        ("Tab", "In a race: follow the next champion"),
        ("[ ]", "In a run: the generation, ancestor or zoo member beside it"),
        ("Click the map or front", "In a run with a zoo: play that gait"),
        ("Z", "In a run of bodies: show the zoo"),
        ("Home, End", "In a run: the first generation, or the champion"),
        ("F11", "Full screen"),
        ("Esc, Q", "Close"),
    )

    def __init__(
        self, playlist: Playlist, controls: bool = True, details: bool = True, tour: bool = True
    ) -> None:
        """Open at a run's first generation, or without `tour` at its champion.

        A film has no `controls`. `details` shows the brain and the footfalls at first.
        """
        super().__init__()
        self.playlist, self._controls = playlist, controls
        self.show_brain = self.show_footfalls = details
        self.show_trails, self.live = True, False
        self._lineage = playlist if isinstance(playlist, LineagePlaylist) else None
        self._zoo_view = ZooView(playlist.zoo, self._pick) if is_of_bodies(playlist.zoo) else None
        charts_gaits = playlist.zoo and controls and not self._zoo_view
        self.zoo_panel = ZooPanel(ZooChart(playlist.zoo)) if charts_gaits else None
        if self.zoo_panel:  # the chart is the main exhibit, and needs the brain's room
            self.show_brain = tour = False
        elif self._lineage and controls:
            self.show_brain = False
        self._tour = playlist.tour()  # the seconds that each toured scene plays for, by its number
        self.touring = tour and len(self._tour) > 1
        self.number = min(self._tour) if tour else playlist.last
        self.renderer = SceneRenderer(playlist.scene(self.number))
        self.curve = NOWHERE
        self._dragging = ""  # "time" or "generation", while the mouse holds that slider
        self._grip: Grip | None = None

    @property
    def title(self) -> str:
        return f"evogait replay: {self.renderer.scene.title}"

    def go_to(self, number: int) -> None:
        """Show another of the playlist's scenes."""
        number = min(max(number, 0), self.playlist.last + len(self.playlist.zoo))
        if number != self.number:
            self.number, self.renderer = number, SceneRenderer(self.playlist.scene(number))
        self.seek(0.0)

    def seek(self, time: float) -> None:
        """Go to a time in the recorded run. A live scene is rewound, and the mouse lets go."""
        if self.live:
            self.live, self._grip, self.renderer.target_in_hand = False, None, False
            for clip in self.renderer.scene.clips:
                clip.rewind()
        self.time = min(max(time, 0.0), self.renderer.scene.duration)

    def advance(self, seconds: float) -> None:
        """Play on. At the end, go to the tour's next scene or else back to the start."""
        if self.renderer.target_in_hand:
            self._lead_target()
        if not self.is_playing or self._dragging == "time":
            return
        self._run_on(seconds * self.speed * (0.15 if self._grip else 1))  # slowly, while aiming
        if self.live or self._grip:  # no scene ends while it is simulated or a push is aimed
            return
        if self.touring and self.time >= self._tour[self.number]:
            self.go_to(min((n for n in self._tour if n > self.number), default=self.number))
        elif self.time >= self.renderer.scene.duration:
            self.seek(0.0)

    def _run_on(self, seconds: float) -> None:
        """Move time on by simulating if the scene is live. Otherwise, or backwards, seek."""
        if not self.live or seconds < 0:
            self.seek(self.time + seconds)
            return
        self.time += seconds
        for clip in self.renderer.scene.clips:
            clip.catch_up(self.time)

    def shortcuts(self) -> dict[str, Action]:
        return super().shortcuts() | {
            **dict.fromkeys(("left", ","), partial(self._step, -1)),
            **dict.fromkeys(("right", "."), partial(self._step, 1)),
            "shift+left": partial(self._run_on, -1.0),
            "shift+right": partial(self._run_on, 1.0),
            "r": partial(self.seek, 0.0),
            "b": self.toggler("show_brain"),
            "f": self.toggler("show_footfalls"),
            "t": self.toggler("show_trails"),
            "z": self.show_zoo,
            "tab": partial(self._follow, self.renderer.focus(self.time), 1),
            "[": partial(self._choose, self.number - 1),
            "]": partial(self._choose, self.number + 1),
            "home": partial(self._choose, 0),
            "end": partial(self._choose, self.playlist.last),
        }

    def _step(self, ticks: int) -> None:
        """Pause, and go so many of the controller's ticks on or back."""
        rate, self.paused = self.renderer.focus(self.time).rate, True
        self._run_on((round(self.time * rate) + ticks) / rate - self.time)

    def on_press(self, point: Point, button: int) -> None:
        """Take hold of the timeline, a zoo's member, the curve, the target or a creature."""
        camera = self.renderer.camera
        if self.timeline.padded(-12).holds(point):
            self._dragging = "time"
        elif self.zoo_panel and (member := self.zoo_panel.member_at(point)) is not None:
            self._pick(member)
        elif self.curve.padded(-6).holds(point):
            self._dragging = "generation"
        elif camera.box.holds(point):
            target = self.renderer.focus(self.time).target(self.time)
            if target is not None and math.dist(camera.spot(target), point) < theme.GRASP:
                self._go_live()
                self.renderer.target_in_hand = True
            else:
                self._grip = self._grasp(point)
        self.on_move(point)

    def on_move(self, point: Point) -> None:
        """Drag the timeline, or the cursor on the fitness curve."""
        if self._dragging == "time":
            share = (point[0] - self.timeline.x) / self.timeline.width
            self.touring = False
            self.seek(share * self.renderer.scene.duration)
        elif self._dragging == "generation":
            share = (point[0] - self.curve.x) / self.curve.width
            self._choose(self.playlist.scene_at(round(share * (len(self.playlist.history) - 1))))

    def on_release(self, point: Point) -> None:
        """Let go of what was held. A creature that was dragged gets its push."""
        if self.renderer.target_in_hand:
            self._lead_target()
        grip, self._grip, self._dragging, self.renderer.target_in_hand = self._grip, None, "", False
        if grip and math.dist(point, grip.pressed) > _LEAST_PUSH:
            self._go_live()
            self._push(grip, self._drag(grip, point) * (1, -1) / _FULL_PUSH)
            self.paused = False

    def _push(self, grip: Grip, strength: Floats) -> None:
        """Push what is held. A `strength` of length 1 gives the speed of falling a body length."""
        change = strength * math.sqrt(2 * GRAVITY * grip.clip.size)
        grip.clip.push(self.time, grip.link, grip.point, change)

    def _choose(self, number: int) -> None:
        """End the tour, and show the scene of this number."""
        self.touring = False
        self.go_to(number)

    def _pick(self, member: int) -> None:
        """Show a member of the zoo. Their scenes are numbered on from the champion's."""
        self._choose(self.playlist.last + 1 + member)

    def show_zoo(self) -> None:
        """Give the window to the grid of a zoo of creatures, if there is one."""
        if self._zoo_view:
            self._zoo_view.closed, self.child = False, self._zoo_view

    def _follow(self, clip: Clip, further: int = 0) -> None:
        """Make the camera follow a racer, or the one that is `further` on in the scene's list."""
        clips = self.renderer.scene.clips
        self.renderer.chosen = (clips.index(clip) + further) % len(clips)

    def _go_live(self) -> None:
        """Make every clip leave its recorded run."""
        self.live, self.touring = True, False
        for clip in self.renderer.scene.clips:
            clip.go_live(self.time)

    def _lead_target(self) -> None:
        """Move every clip's target to the mouse, but within the view, and end any pause."""
        box = self.renderer.camera.box.padded(12)
        x, y = np.clip(self.mouse, box[:2], (box.right, box.bottom))
        for clip in self.renderer.scene.clips:
            clip.go_live(self.time).hold_target(*self.renderer.camera.world((x, y)))
        self.paused = False

    def _grasp(self, point: Point) -> Grip | None:
        """Find the point of a link that is under the mouse. None if no creature is near."""
        camera, found = self.renderer.camera, []
        at = camera.world(point)
        for clip in self.renderer.scene.clips:
            pose = clip.pose(self.time)
            link, gap = clip.figure.nearest(pose, at)
            # Undo the link's move and then its turn, to find the point in the rest pose.
            undone = Pose(clip.figure.centres, -pose.angles)
            shifted = at - pose.positions[link] + clip.figure.centres[link]
            x, y = clip.figure.carry(undone, link, shifted)
            found.append((gap, Grip(clip, link, point=(x, y), pressed=point)))
        gap, grip = min(found, key=lambda pair: pair[0])
        return grip if gap * camera.scale < theme.GRASP else None

    def _drag(self, grip: Grip, point: Point) -> Floats:
        """Return the drag from the press to this point, cut to the length of a full push."""
        drag = np.subtract(point, grip.pressed)
        return drag * min(1, _FULL_PUSH / max(np.hypot(*drag), 1e-9))

    def paint(self, canvas: Canvas) -> None:
        """Draw the controls, the panels that are on, the scene, its header and any notice."""
        box, scene, focus = canvas.box, self.renderer.scene, self.renderer.focus(self.time)
        if self._controls:
            box, bar = box.split_y(-BAR)
            self._paint_bar(canvas, bar)
        wide = self.show_brain or self.zoo_panel or (self._lineage and self._controls)
        if wide or scene.is_race or self.playlist.history or self._lineage:
            box, side = box.split_x(-min(_SIDE if wide else 270, 0.36 * box.width))
            self._paint_side(canvas, side, focus)
        if self.show_footfalls and scene.has_footfalls:
            box, below = box.split_y(-min(panels.footfalls_height(scene.clips), box.height / 3))
            panels.draw_footfalls(canvas, below, focus, self.time)
        if self._controls and self.number == self.playlist.last and self.playlist.verdict:
            box = panels.draw_verdict(canvas, box, self.playlist.verdict)
        self._paint_scene(canvas, box)
        numbers = self._readings()
        shown = numbers[1:] if box.width < 760 else numbers  # the time gives way to the caption
        draw_header(canvas, box, scene.title, scene.with_changes(scene.caption), shown)
        if notes := self._notes():
            at = box.centre[0], box.y + theme.HEADER + 8
            colour = theme.ALERT if focus.mishap(self.time) else theme.INK
            badge(canvas, at, " ".join(notes), theme.fade(colour, 0.88), box.width - 60)
        if self._grip:
            self._paint_arrow(canvas, self._grip)

    def _paint_scene(self, canvas: Canvas, box: Box) -> None:
        self.renderer.draw(canvas, box, self.time, self.zoom, self.show_trails, self.show_brain)

    def _readings(self) -> list[tuple[str, str]]:
        """List the name and the text of each reading of the followed clip, at the present time."""
        return readings(self.renderer.focus(self.time), self.time)

    def _notes(self) -> list[str]:
        """List what to say over the scene: a mishap, and that it has left the recorded run."""
        focus = self.renderer.focus(self.time)
        notes = [f"{focus.name} {mishap}."] if (mishap := focus.mishap(self.time)) else []
        return notes + ["Live: this has left the recorded run. R goes back."] * self.live

    def _paint_side(self, canvas: Canvas, side: Box, focus: Clip) -> None:
        """Draw the zoo, the ancestors or the leaderboard, over the brain or the fitness curve."""
        rest, brain, self.curve = side, self.show_brain, NOWHERE
        if self.zoo_panel:
            top, rest = rest.split_y((0.5 if brain else 0.62) * rest.height)
            member = self.number - self.playlist.last - 1
            self.zoo_panel.draw(canvas, top, member if member >= 0 else None, self.mouse)
        if self._lineage:
            share = 0.42 if brain else 0.66 if self._controls else 1
            top, rest = rest.split_y(share * rest.height)
            self._paint_ancestors(canvas, top, self._lineage)
        elif self.renderer.scene.is_race:
            ranking = self.renderer.ranking(self.time)
            wanted = panels.PANEL_FRAME + panels.RACER_LINE * len(ranking)
            top, rest = rest.split_y(min(wanted, rest.height * (0.45 if brain else 1)))
            for clip, row in panels.draw_leaderboard(canvas, top, ranking, focus, self.time):
                self.buttons[f"follow {clip.name}"] = row, partial(self._follow, clip)
        elif brain and self.playlist.history and not self.zoo_panel:
            top, rest = rest.split_y(0.34 * rest.height)
            self._paint_curve(canvas, top)
        if brain:
            draw_brain(canvas, rest, focus, self.time)
        elif rest.height:
            self._paint_curve(canvas, rest)
        if rest != side and (brain or self.curve != NOWHERE):
            rule(canvas, rest, "top")
        rule(canvas, side, "left")

    def _paint_curve(self, canvas: Canvas, box: Box) -> None:
        """Draw the run's fitness curve, if it has a history, with this scene's row marked."""
        if history := self.playlist.history:
            row = self.playlist.row_of(self.number)
            self.curve = panels.draw_fitness(canvas, box, history, row)

    def _paint_ancestors(self, canvas: Canvas, box: Box, lineage: LineagePlaylist) -> None:
        """Draw the ancestors' portraits, a page at a time. A film has only those that it plays."""
        numbers = list(range(lineage.last + 1) if self._controls else self._tour)
        place, most = numbers.index(min(self.number, lineage.last)), capacity(box)
        page = numbers[place - place % most :][:most]
        portraits = [(lineage.portrait(number), lineage.label(number)) for number in page]
        marked = page.index(self.number) if self.number in page else None
        note = "click one to play it" if self._controls else ""
        if self._controls and len(page) < len(numbers):
            note = f"{page[0] + 1} to {page[-1] + 1} of {len(numbers)}; [ ] for more"
        boxes = draw_portraits(canvas, box, "The champion's line", note, portraits, marked)
        for number, cell in zip(page, boxes, strict=True):
            self.buttons[f"ancestor {number + 1}"] = cell, partial(self._choose, number)

    def _paint_bar(self, canvas: Canvas, bar: Box) -> None:
        """Draw the controls: pause, speed, the timeline, and the panels' buttons."""
        rule(canvas, bar, "top")
        y, left = bar.centre[1], bar.x + 12
        self.button(canvas, Box(left, y - 15, 40, 30), "", self.toggler("paused"), True, "pause")
        x = left + 20
        if self.paused:
            canvas.polygon([(x - 5, y - 7), (x + 7, y), (x - 5, y + 7)], theme.PAPER)
        else:
            canvas.segments([((x + d, y - 5), (x + d, y + 5)) for d in (-4, 4)], theme.PAPER, 3.5)
        for offset, label, steps in ((52, "−", -1), (126, "+", 1)):
            change = partial(self.change_speed, steps)
            self.button(canvas, Box(left + offset, y - 15, 28, 30), label, change)
        canvas.text(f"{self.speed:g}×", (left + 103, y), theme.SMALL + 1, align="centre")
        right = self.paint_buttons(canvas, bar, self._panel_buttons())
        duration = self.renderer.scene.duration
        clock = f"{self.time:.2f} s, live" if self.live else f"{self.time:.2f} / {duration:g} s"
        canvas.text(clock, (right - 10, y), theme.SMALL + 1, theme.MUTED, "right", max_width=120)
        self.timeline = Box(left + 178, y - 2, right - 146 - left - 178, 4)
        colour = theme.FAINT if self.live else theme.ACCENT
        self.paint_timeline(canvas, min(self.time / duration, 1), colour)

    def _panel_buttons(self) -> dict[str, tuple[Action, bool]]:
        """Map the label of each panel's button to its action, and to whether it is highlighted."""
        buttons = {"Brain": (self.toggler("show_brain"), False)}
        if self.renderer.scene.has_footfalls:
            buttons = {"Footfalls": (self.toggler("show_footfalls"), False)} | buttons
        if self._zoo_view:  # only a zoo of different bodies has one; gaits are in the side panel
            buttons["Zoo"] = self.show_zoo, True
        return buttons

    def _paint_arrow(self, canvas: Canvas, grip: Grip) -> None:
        """Draw the arrow of the push that is being aimed."""
        held = grip.clip.figure.carry(grip.clip.pose(self.time), grip.link, grip.point)
        tail, drag = self.renderer.camera.place(held), self._drag(grip, self.mouse)
        canvas.discs(tail, 5, theme.INK, theme.PAPER, 1.5)
        draw_arrow(canvas, tail, drag, theme.INK)
