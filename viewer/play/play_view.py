"""Lets the user drive a champion: the replay's view, with a game in the place of a recording."""

import math
from functools import partial

import numpy as np

from numerics.records import Floats
from storage.errors import counted
from viewer import theme
from viewer.drawing.canvas import Box, Canvas, Point
from viewer.play import rules
from viewer.play.game import Game
from viewer.replay.player import Grip, ReplayView
from viewer.replay.playlist import Playlist, ReplayScene
from viewer.replay.renderer import SceneRenderer, readings
from viewer.view import Action, rule

_LEFT, _RIGHT = ("left", "a", "pad left"), ("right", "d", "pad right")
_RUN, _JUMP = ("left shift", "right shift", "pad x"), ("space", "up", "w", "pad a")
_HINT = "← → walk   ·   Shift runs   ·   Space jumps   ·   drag to shove it"
_SHARED_KEYS = ("escape", "+", "-", "0", "b", "f", "t")  # Q is too near to A and W


class PlayView(ReplayView):
    """Passes the keys, a gamepad and the mouse to a game, and shows it."""

    keys = (
        ("← →, A D", "Walk backwards or forwards"),
        ("Shift", "Run, while it is held"),
        ("Space, ↑, W", "Jump"),
        ("Drag", "Shove it, as you let go"),
        ("1 to 6, G", "Choose the ground, or the next one"),
        ("R", "Back to the start"),
        ("P", "Pause or play"),
        ("Gamepad", "The stick walks, the right trigger runs, and A jumps"),
        ("", "Y is the next ground, Back restarts, and Start pauses"),
        ("+ − 0, wheel", "Zoom in, out, or back"),
        ("B  F  T", "Show or hide the brain, footfalls, trail"),
        ("F11", "Full screen"),
        ("Esc", "Close"),
    )
    is_game = True

    def __init__(self, game: Game) -> None:
        super().__init__(Playlist([], scene=_scene_of(game)), details=False)
        self.game, self._was_driven = game, False
        self.live, self.show_trails = True, False

    @property
    def title(self) -> str:
        return f"evogait play: {self.game.name}"

    def asked_speed(self) -> float:
        """Work out the speed that the controls ask for as they are now held, m/s."""

        def pressed(names: tuple[str, ...]) -> bool:
            return any(name in self.held for name in names)

        stick, trigger = (rules.past_dead_zone(self.held.get(n, 0)) for n in ("stick", "trigger"))
        lean, hurry = pressed(_RIGHT) - pressed(_LEFT) or stick, pressed(_RUN) or trigger
        return rules.asked_speed(self.game.speeds, lean, hurry) if self.game.speeds else 0.0

    def advance(self, seconds: float) -> None:
        """Run the game on, with the speed that the controls ask for."""
        if self.renderer.target_in_hand:
            self._lead_target()
        if self.is_playing:
            speed = self.asked_speed()
            self._was_driven |= bool(speed)
            self.game.advance(seconds, speed)
        if self.game.time < self.time:  # it has been stood up
            self.renderer.carry_on_from(0.0)
        self.time = self.game.time

    def on_key(self, key: str) -> None:
        super().on_key(key.removeprefix("shift+"))  # which is held to run

    def shortcuts(self) -> dict[str, Action]:
        shared, grounds = super().shortcuts(), enumerate(self.game.grounds, 1)
        return {
            **{key: shared[key] for key in _SHARED_KEYS},
            **{str(number): partial(self.choose_ground, name) for number, name in grounds},
            **dict.fromkeys(_JUMP, self._jump),
            **dict.fromkeys(("r", "pad back"), self.restart),
            **dict.fromkeys(("g", "pad y"), self._next_ground),
            **dict.fromkeys(("p", "pad start"), self.toggler("paused")),
        }

    def _jump(self) -> None:
        if self.is_playing:
            self.game.jump()

    def restart(self) -> None:
        self.game.restart()
        self._show_start()

    def choose_ground(self, ground: str) -> None:
        self.game.choose_ground(ground)
        self._show_start()

    def _next_ground(self) -> None:
        if grounds := self.game.grounds:
            self.choose_ground(grounds[(grounds.index(self.game.ground) + 1) % len(grounds)])

    def _show_start(self) -> None:
        """Show the game's new start, unpaused, with a fresh camera and nothing held."""
        self.renderer = SceneRenderer(_scene_of(self.game))
        self.time, self.paused, self._grip = 0.0, False, None

    def _grasp(self, point: Point) -> Grip:
        """Take hold of the trunk from anywhere in the scene, since a runner is hard to catch."""
        clip = self.game.clip
        x, y = clip.figure.centres[clip.trunk]
        return Grip(clip, clip.trunk, point=(x, y), pressed=point)

    def _push(self, grip: Grip, strength: Floats) -> None:
        """Shove the trunk. A `strength` of length 1 is the longest drag."""
        self.game.live.shove(*strength * rules.full_shove(grip.clip.experiment.creature))

    def _readings(self) -> list[tuple[str, str]]:
        """List the replay's readings, with the game's clock as the time."""
        return [("time", f"{self.game.clock:.1f} s"), *readings(self.game.clip, self.time)[1:]]

    def _notes(self) -> list[str]:
        """List what to say over the scene: a fall, a pause, a finish, or else how to play."""
        game = self.game
        if game.clip.mishap(self.time):
            return ["The simulation blew up." if game.clip.blew_up else f"{game.name} fell."]
        if self.paused:
            return ["Paused. P goes on."]
        if game.finished:
            result = f"Crossed in {game.clock:.1f} s, with {counted(game.falls, 'fall')}."
            return [result, f"The best is {game.best_time:.1f} s. R starts again."]
        return [game.advice] if game.advice else [_HINT] * (not self._was_driven)

    def _paint_scene(self, canvas: Canvas, box: Box) -> None:
        super()._paint_scene(canvas, box)
        if self.game.finish:
            with canvas.clipped(box):
                self._paint_finish(canvas, self.game.finish)

    def _paint_finish(self, canvas: Canvas, x: float) -> None:
        """Draw a chequered flag on a pole that is as tall as the view's subject."""
        clip, camera = self.game.clip, self.renderer.camera
        assert clip.surface
        y = float(clip.surface.height(np.array([x]))[0])
        foot, (left, top) = camera.spot((x, y)), camera.spot((x, y + clip.framing.tall))
        if not math.isclose(left, camera.box.centre[0], abs_tol=camera.box.width):
            return  # it is well out of view
        side = theme.FLAG_SQUARE
        for column, row in np.ndindex(theme.FLAG_SQUARES):
            square = Box(left + column * side, top + row * side, side, side)
            canvas.fill(square, theme.PAPER if (column + row) % 2 else theme.INK)
        canvas.line([foot, (left, top)], theme.INK, 2.5)

    def _paint_bar(self, canvas: Canvas, bar: Box) -> None:
        """Draw the controls: a button for each ground, and those for restarting and the panels."""
        rule(canvas, bar, "top")
        x, y = bar.x + 12, bar.centre[1] - 15
        for number, ground in enumerate(self.game.grounds, 1):
            label = f"{number}  {ground.capitalize()}"
            place = Box(x, y, canvas.measure(label) + 16, 30)
            choose = partial(self.choose_ground, ground)
            self.button(canvas, place, label, choose, ground == self.game.ground, ground)
            x = place.right + 6
        self.paint_buttons(canvas, bar, self._panel_buttons() | {"Restart": (self.restart, False)})


def _scene_of(game: Game) -> ReplayScene:
    """Make the scene of a game on its present ground."""
    caption = "drag to shove it"
    if speeds := game.speeds:
        caption = "backs at {:.1f}, walks at {:.1f} and runs at {:.1f} m/s".format(
            *map(abs, speeds)
        )
    return ReplayScene([game.clip], game.name, caption, duration=math.inf)
