"""A creature and its controller, living in a user's own pymunk space."""

import functools
import math
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from pymunk import Body, Shape, Vec2d
from pymunk import Space as Space

from controllers.base import Speeds
from numerics.records import Floats
from storage.errors import InputError
from worlds import chipmunk
from worlds.actors.blueprint import Blueprint, blueprint_of
from worlds.actors.complaints import check_settings, complain
from worlds.actors.ragdoll import Ragdoll
from worlds.actors.updating import address_of_note_shape, height_of_centre, updater
from worlds.experiment import Experiment
from worlds.frames import Vector, centre_of_mass, world_point
from worlds.ground.hosted import THICK_FLOOR, depth_under
from worlds.loop.following import move_target
from worlds.loop.starts import pose
from worlds.model import new_state
from worlds.placing import point_from_host, point_to_host
from worlds.solvers.hosted import read_links, write_link
from worlds.tables.host import MOST_FOUND, Host, HostTables, Placement, PointHit, RayHit
from worlds.tables.model import Model
from worlds.trials import recovery_time_in_play

_DOWN_THE_SCREEN = Vec2d(0, 1)  # in a space with no gravity
_MOST_LIFT = 0.3  # body lengths by which a creature is lifted out of the ground
_MOST_DROP = 0.005  # m
_NO_PATHS = np.zeros((1, 0, 2))


class Guest:
    """A creature in a host space. `evogait.Actor` is this, and can also draw itself.

    Outside, it speaks in the host's seconds. The step loop sees its own, through its `Placement`.
    """

    def __init__(
        self,
        experiment: Experiment,
        genome: Floats,
        space: Space,
        at: Vector,
        facing: int,
        scale: float,
    ) -> None:
        """Build the creature's pymunk parts, stand it up at `at`, and add it to the user's `space`.

        `facing` is 1 or −1, and `scale` is the space's units in a metre.
        """
        self._experiment, self._genome, self._space = experiment, genome, space
        model = self._model
        self._speed, self._removed = 0.0, False
        self._target: Vec2d | None = None
        self._settings: tuple[float, Vec2d, int] | None = None  # that the gains were last fitted to
        placement = _placement(space.gravity, at, facing, scale)
        self._y_is_up = bool(placement[0].up_y > 0)
        self._ragdoll = doll = Ragdoll(experiment.creature, model, placement[0])
        parts = len(doll.bodies), len(doll.shapes), len(doll.actuators), MOST_FOUND + 1
        addresses = [np.zeros(count, np.int64) for count in parts]
        hits = PointHit.zeros(1), RayHit.zeros(1)
        tables = HostTables._make([Host.zeros(1), placement, *addresses, *hits])
        self._state = new_state(model, self._blueprint.controller, tables)
        self._state.run[0].endless = self._state.run[0].commands_from_outside = True
        self._state.trial[0].recovery_time = recovery_time_in_play(experiment)
        self._follow_gravity(space.gravity)
        self._stand_up()
        self._between_steps(doll.add_to)

    def __getstate__(self) -> dict[str, Any]:
        """All but the cached properties, so that a copy binds the code to its own parts."""
        return {name: part for name, part in vars(self).items() if not hasattr(type(self), name)}

    @functools.cached_property
    def _blueprint(self) -> Blueprint:
        return blueprint_of(self._experiment, self._genome)

    @functools.cached_property
    def _update(self) -> Callable[[float, Vector], bool]:
        """The compiled `update(dt, gravity)`, which runs the ticks that are due.

        It returns True for trouble: a blow-up, or a floor that is frictionless or too thin.
        """
        self._bind()
        model, controller, phenotype = self._blueprint[:3]
        return updater(model, self._state, controller.act, phenotype, _NO_PATHS)

    @property
    def _model(self) -> Model:
        return self._blueprint.model

    @property
    def _place(self) -> Placement:
        """Where its own frame lies in the host's space, and at what scale and pace."""
        return self._state.solver.placement[0]

    def update(self, dt: float) -> None:
        """Run the controller and the servos. Call it before each `space.step(dt)`."""
        if self._removed:
            return
        gravity = self._space.gravity
        if (dt, gravity, self._space.iterations) != self._settings and not self._refit(dt):
            return
        if self._target is not None:
            tally = self._state.tally[0]
            tally.target_x, tally.target_y = point_from_host(self._place, self._target)
        if self._update(dt, (gravity.x, gravity.y)):  # True means trouble
            self._tell_of_trouble()

    @property
    def bodies(self) -> Mapping[str, Body]:
        """Each link's body, by the link's name. It is the same body after a turn."""
        names = (link.name for link in self._experiment.creature.links)
        return MappingProxyType(dict(zip(names, self._ragdoll.bodies, strict=True)))

    @property
    def shapes(self) -> tuple[Shape, ...]:
        """The shapes of all its links."""
        return tuple(self._ragdoll.shapes)

    @property
    def mass(self) -> float:
        """Of the whole creature, kg."""
        return math.fsum(body.mass for body in self._ragdoll.bodies)

    @property
    def position(self) -> Vec2d:
        """Of its centre of mass, in the space's units."""
        return sum((b.mass * b.position for b in self._ragdoll.bodies), Vec2d(0, 0)) / self.mass

    @property
    def velocity(self) -> Vec2d:
        """Of its centre of mass, in the space's units a second."""
        return sum((b.mass * b.velocity for b in self._ragdoll.bodies), Vec2d(0, 0)) / self.mass

    @property
    def facing(self) -> int:
        """1 towards +x, or −1."""
        return 1 if (self._place.ahead_x, self._place.ahead_y) > (0, 0) else -1

    @property
    def fallen(self) -> bool:
        """Whether it has fallen for good, or been made limp. A stumble is not yet a fall."""
        return bool(self._state.tally[0].fell)

    @property
    def rising(self) -> bool:
        """Whether it is getting up from a stumble. It takes no commands until it has."""
        return not self.fallen and self._blueprint.controller.is_rising(self._state.memory)

    @property
    def pace(self) -> float:
        """How many times as fast as in its own world it moves, to suit the space's gravity."""
        return float(self._place.pace)

    @property
    def speeds(self) -> Speeds | None:
        """The speeds that it can be asked for in this space, m/s. None if it takes no commands."""
        own = self._blueprint.speeds
        return own and Speeds._make(each * self.pace for each in own)

    @property
    def speed(self) -> float | None:
        """The speed that it is asked for, m/s, the way that it faces. None if it takes no commands.

        It starts at 0. A speed beyond `speeds` is cut to the nearest that it can hold.
        """
        return self._speed if self._blueprint.speeds else None

    @speed.setter
    def speed(self, speed: float) -> None:
        back, _, run = self._commanded("a speed")
        self._speed = min(max(finite("speed", speed), back), run)
        self._state.tally[0].asked_speed = self._speed / self.pace

    @property
    def target(self) -> Vec2d | None:
        """The point of the space that its eye sensors look for. With None they look far ahead."""
        return self._target

    @target.setter
    def target(self, point: Vector | None) -> None:
        self._target = None if point is None else finite_point("target", point)
        self._state.run[0].target_from_outside = point is not None
        move_target(self._model, self._state, _NO_PATHS)

    def jump(self) -> None:
        """Ask for a jump. One that is asked for during another is dropped."""
        self._commanded("a jump")
        self._state.tally[0].jumps_asked += 1

    def turn(self) -> None:
        """Face the other way at once, as its own mirror image, and carry on at the same speed."""
        self._between_steps(self._turn)

    def limp(self) -> None:
        """Let go of every joint, for good, as after a fall."""
        self._state.tally[0].fell = True
        self._ragdoll.go_limp()

    def remove(self) -> None:
        """Take it out of the space, with any shape or constraint that was fixed to its bodies."""
        self._removed = True
        self._between_steps(self._ragdoll.remove_from)

    def _commanded(self, what: str) -> Speeds:
        """Its `speeds`. Raises `InputError` if it cannot be asked for `what`."""
        if (speeds := self.speeds) is None:
            raise InputError(
                f"this champion of '{self._experiment.creature.name}' takes no commands, so it"
                f" cannot be asked for {what}. Spawn an agile one, such as dog-agile, or make one"
                " with `evogait evolve agile --creature FILE`"
            )
        return speeds

    def _between_steps(self, change: Callable[[Space], None]) -> None:
        """Make a change now, or from a collision's callback once, when the step is over."""
        if chipmunk.is_stepping(self._space):
            self._space.add_post_step_callback(lambda space, _: change(space), change)
        else:
            change(self._space)

    def _bind(self) -> None:
        """Store the C addresses of the space and the creature's parts, for the compiled loop."""
        tables, doll = self._state.solver, self._ragdoll
        tables.host[0].address = chipmunk.address_of(self._space)
        tables.host[0].note_shape = address_of_note_shape()
        tables.bodies[:] = list(map(chipmunk.address_of, doll.bodies))
        tables.shapes[:] = list(map(chipmunk.address_of, doll.shapes))
        tables.constraints[:] = list(map(chipmunk.address_of, doll.actuators))

    def _refit(self, dt: float) -> bool:
        """Fit the creature to a new step or new settings. False if the step is one of no time."""
        space, size = self._space, self._model.scene[0].body_length
        if finite("dt", dt) < 0:
            raise InputError(f"dt must be the seconds that space.step will be given; got {dt:g}")
        if dt == 0:
            return False
        self._follow_gravity(finite_point("space.gravity", space.gravity))
        self._settings = dt, space.gravity, space.iterations
        self._ragdoll.tune(self._place, self._blueprint.phenotype.servos, dt)
        if self.fallen:
            self._ragdoll.go_limp()
        check_settings(space, self._experiment, self._place, size, dt)
        return True

    def _follow_gravity(self, gravity: Vec2d) -> None:
        """Turn the creature's frame so that gravity is down, and pace its time to the strength."""
        place, own_gravity = self._place, self._model.scene[0].gravity
        if own_gravity and not gravity.length:
            name = self._experiment.creature.name
            message = f"The space has no gravity, which '{name}' needs. Set space.gravity first."
            complain(self._space, "gravity", message)
        elif own_gravity:
            pace = math.sqrt(gravity.length / (place.scale * own_gravity))
            turn = Vec2d(place.up_x, place.up_y).get_angle_between(-gravity)
            place.ahead_x, place.ahead_y = Vec2d(place.ahead_x, place.ahead_y).rotated(turn)
            place.up_x, place.up_y = -gravity.normalized()
            place.angle, place.pace = place.angle + turn, pace
            if self.speeds:
                self.speed = self._speed  # the setter converts it to its own time, at the new pace

    def _stand_up(self) -> None:
        """Pose the bodies as drawn over the frame's origin, at the task's launch speed along x."""
        model, state, trials = self._model, self._state, self._experiment.trials
        drop = min(trials.drop / 2, _MOST_DROP) if trials.varied else 0.0
        self._bind()
        pose(model, state)
        state.solver.host[0].standing_height = height = height_of_centre(model, state)
        _, launch = self._experiment.task.release(model.scene[0].body_length)
        for link in state.links:
            link.y, link.vx = link.y + height + drop, launch
        self._place_bodies()

    def _turn(self, space: Space) -> None:
        """Mirror the creature about its centre of mass, by flipping its frame in the host."""
        if self._removed:
            return
        model, state, place = self._model, self._state, self._place
        self._bind()
        read_links(state)
        x, y = centre_of_mass(model.links, state.links, model.scene[0].mass)
        place.x, place.y = point_to_host(place, (2 * x, 0.0))
        place.ahead_x, place.ahead_y, place.sign = -place.ahead_x, -place.ahead_y, -place.sign
        host = state.solver.host[0]
        host.floor_tilt = -host.floor_tilt
        if not self._blueprint.upright:  # it lies along the slope, which now tilts the other way
            self._pitch(Vec2d(x, y), 2 * host.floor_tilt)
        self._ragdoll.mirror()
        self._place_bodies()

    def _pitch(self, centre: Vec2d, angle: float) -> None:
        """Turn the links and their velocities about a point of the creature's frame."""
        for link in self._state.links:
            link.x, link.y = centre + (Vec2d(link.x, link.y) - centre).rotated(angle)
            link.vx, link.vy = Vec2d(link.vx, link.vy).rotated(angle)
            link.angle += angle
            link.cos, link.sin = math.cos(link.angle), math.sin(link.angle)

    def _place_bodies(self) -> None:
        """Move the bodies to where `state.links` has them, and up out of any ground."""
        model, state, lift = self._model, self._state, 0.0
        most = _MOST_LIFT * model.scene[0].body_length
        for shape in model.shapes:
            for end in (shape.ax, shape.ay), (shape.bx, shape.by):
                x, y = world_point(state.links[shape.link], *end)
                depth = depth_under(state.solver, (x, y - shape.radius + most), most)
                lift = max(lift, most - depth if depth else 0.0)  # 0: within a wall, not a floor
        for index, link in enumerate(state.links):
            link.y += lift
            write_link(state, index)

    def _tell_of_trouble(self) -> None:
        """Complain of what the step loop has met: a slippery or a thin floor, or a blow-up."""
        name, host = self._experiment.creature.name, self._state.solver.host[0]
        if host.slipped and (friction := self._experiment.world.friction):
            message = (
                f"'{name}' stands on a shape with no friction, which is pymunk's default."
                f" Set shape.friction = {friction:g} on the floor."
            )
            complain(self._space, "friction", message)
        if host.pierced:
            thick = THICK_FLOOR * self._place.scale
            message = (
                f"A link of '{name}' has gone through a thin floor. Make it at least"
                f" {thick:g} thick, or give a segment a radius of {thick / 2:g}."
            )
            complain(self._space, "thin floor", message)
        host.slipped = host.pierced = False
        if self._state.tally[0].blew_up:
            self.limp()
            message = f"'{name}' has been flung too fast to simulate, and is limp. Remove it."
            complain(self._space, "blew up", message)


def finite(name: str, number: Any) -> float:
    """An argument as a float. Raises `InputError` unless it is a finite number."""
    try:
        if math.isfinite(number):
            return float(number)
    except TypeError:
        pass
    raise InputError(f"{name} must be a finite number; got {number!r:.60}")


def finite_point(name: str, point: Any) -> Vec2d:
    """An argument as a point. Raises `InputError` unless it is two finite numbers."""
    try:
        x, y = point
        return Vec2d(finite(name, x), finite(name, y))
    except (TypeError, ValueError):
        raise InputError(f"{name} must be two finite numbers, (x, y); got {point!r:.60}") from None


def _placement(gravity: Vec2d, at: Vector, facing: int, scale: float) -> Any:
    """A table with the placement of a creature that stands at a point. Its pace is still 1."""
    up = -(gravity.normalized() if gravity.length else _DOWN_THE_SCREEN)
    ahead = facing * max(up.perpendicular(), -up.perpendicular())  # the one nearer to +x
    row = {"x": at[0], "y": at[1], "scale": scale, "pace": 1.0, "sign": round(ahead.cross(up))}
    return Placement.table(
        [row | {"ahead_x": ahead.x, "ahead_y": ahead.y, "up_x": up.x, "up_y": up.y}]
    )
