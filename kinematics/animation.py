"""Finds a skeleton's pose at any moment, from keys that give joint values or targets."""

import bisect
import logging
import math
import os
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from kinematics.animation_file import AnimationFile, KeyEntry, TargetEntry
from kinematics.chain import Chain
from kinematics.easing import KeyInterval
from kinematics.pose_solver import PoseSolver, SolverSettings
from kinematics.rotations import euler_from_quaternion, quaternion_from_euler, unit_quaternion
from kinematics.skeleton_loading import load_skeleton
from kinematics.solvers.spatial import TURN, Quaternion
from numerics.records import Floats
from storage.documents import Document, read_document
from storage.errors import InputError, KeyPath, quoted, suggest
from storage.shipped import locate
from storage.validation import validate
from storage.versions import check_version

log = logging.getLogger("evogait")


class Target(NamedTuple):
    """Where a link should be and how it should be turned. Either part may be left free."""

    position: Floats | None  # in the world
    rotation: Quaternion | None


class Posture(NamedTuple):
    """A skeleton's whole pose at one moment, with its targets and whether it reaches them."""

    position: Floats  # of the root, in the world
    values: Floats  # in the order of the animation's `joints`, rad or m
    targets: dict[str, Target]
    reached: bool = True


class _Key(NamedTuple):
    """A key of the file, resolved into a whole pose."""

    t: float
    posture: Posture
    held: frozenset[str]  # joints that IK may not move
    stops: bool


def read_animation(given: str | os.PathLike[str]) -> "Animation":
    """Read an animation by its path or its shipped name."""
    return Animation(read_document(locate(given, "animation")))


class Animation:
    """Gives a skeleton's pose at any time, by easing between keys and solving for targets."""

    def __init__(self, document: Document) -> None:
        """Check the document, load its skeleton, and solve each key into a whole pose."""
        check_version(document, "animation")
        self._document, self._file = document, validate(AnimationFile, document)
        file = self._file
        self.name = file.name or (document.file.stem if document.file else "animation")
        self.loops = file.loop is not None
        self.duration = file.loop or file.keys[-1].t  # s; of one cycle, if it loops
        self.travel = np.array(file.travel)
        try:
            self.skeleton = load_skeleton(file.skeleton, document.file)
        except InputError as error:
            if error.line:  # it points into the skeleton's own file already
                raise
            raise document.error(("skeleton",), str(error)) from None
        self.chain = Chain(self.skeleton, self.skeleton.links)
        self.joints = self.chain.names
        self._index = {name: index for index, name in enumerate(self.joints)}
        self._balls = [
            [self._index[hinge] for hinge in hinges] for hinges in self.skeleton.balls.values()
        ]
        self._solvers: dict[Any, PoseSolver] = {}
        self._keys = self._resolve_keys()
        self.key_times = [key.t for key in self._keys]

    def at(self, t: float) -> Posture:
        """Return the pose at time `t`, s.

        It depends on no earlier call, so frames may come in any order.
        """
        times, cycle = self.key_times, 0
        if self.loops:
            cycle = math.floor((t - times[0]) / self.duration)
        elif not times[0] < t < times[-1]:
            return self._keys[0 if t <= times[0] else -1].posture
        index = bisect.bisect_right(times, t - cycle * self.duration) - 1 + cycle * len(times)
        earlier, a, b, later = (self._key(index + step) for step in (-1, 0, 1, 2))
        span = KeyInterval(a.t - earlier.t, b.t - a.t, later.t - b.t, (t - a.t) / (b.t - a.t))
        if span.share < 1e-9:
            return a.posture
        postures = (
            None if a.stops or earlier.t == a.t else earlier.posture,
            a.posture,
            b.posture,
            None if b.stops or later.t == b.t else later.posture,
        )
        return self._meet_targets(self._between(span, postures), a.held & b.held, "jacobian")

    def link_poses(self, posture: Posture) -> Floats:
        """Return a row of (x, y, z, qw, qx, qy, qz) in the world for each link of the skeleton."""
        poses = self.chain.forward(posture.values)
        poses[:, :3] += posture.position
        return poses

    def _key(self, index: int) -> _Key:
        """Return the key at any index, even one beyond the ends.

        A loop's keys go on for ever, moved on by its travel. Otherwise the end keys repeat.
        """
        if not self.loops:
            return self._keys[min(max(index, 0), len(self._keys) - 1)]
        cycle, place = divmod(index, len(self._keys))
        key, shift = self._keys[place], cycle * self.travel
        targets = {
            link: Target(None if position is None else position + shift, rotation)
            for link, (position, rotation) in key.posture.targets.items()
        }
        posture = key.posture._replace(position=key.posture.position + shift, targets=targets)
        return key._replace(t=key.t + cycle * self.duration, posture=posture)

    def _between(self, span: KeyInterval, postures: tuple[Posture | None, ...]) -> Posture:
        """Ease the root, the joints and the targets between the middle two of four postures."""

        def from_each(read: Callable[[Posture], Any]) -> list[Any]:
            return [posture and read(posture) for posture in postures]

        values = span.ease(*from_each(lambda posture: posture.values))
        for ball in self._balls:
            turns = [p and quaternion_from_euler(p.values[ball].tolist()) for p in postures]
            values[ball] = _nearest_euler(span.turn(*turns), values[ball])  # type: ignore[arg-type]
        targets, nothing = {}, Target(None, None)
        for link in from_each(lambda posture: posture.targets)[1]:  # kept if both keys have it
            positions, rotations = zip(
                *(p.targets.get(link, nothing) if p else nothing for p in postures), strict=True
            )
            moves = positions[1] is not None and positions[2] is not None
            turned = rotations[1] is not None and rotations[2] is not None
            if moves or turned:
                targets[link] = Target(
                    span.ease(*positions) if moves else None,
                    span.turn(*rotations) if turned else None,
                )
        values = np.clip(values, self.chain.lower, self.chain.upper)
        return Posture(span.ease(*from_each(lambda posture: posture.position)), values, targets)

    def _meet_targets(self, posture: Posture, held: frozenset[str], method: str) -> Posture:
        """Move the joints that are not `held` until the links meet the posture's targets."""
        if not posture.targets:
            return posture
        goals = [
            [*(() if position is None else position - posture.position), *(rotation or ())]
            for position, rotation in posture.targets.values()
        ]
        links, widths = tuple(posture.targets), tuple(map(len, goals))
        if (links, widths, method) not in self._solvers:
            chain = Chain(self.skeleton, links)
            self._solvers[links, widths, method] = PoseSolver(chain, widths, SolverSettings(method))
        solver = self._solvers[links, widths, method]
        chain, values = solver.chain, posture.values.copy()
        columns = [self._index[name] for name in chain.names]
        start, still = values[columns], np.array([name in held for name in chain.names], bool)
        solver.bound(np.where(still, start, chain.lower), np.where(still, start, chain.upper))
        solver.target[:], solver.values[:] = np.concatenate(goals), start
        reached = solver.solve()
        values[columns] = solver.values
        return posture._replace(values=values, reached=reached)

    def _resolve_keys(self) -> list[_Key]:
        """Give every key a whole pose. Its IK starts from the key before."""
        file, keys = self._file, []
        always_held = {
            hinge for i, name in enumerate(file.hold) for hinge in self._hinges(name, ("hold", i))
        }
        posture = Posture(position=np.zeros(3), values=self.chain.guess, targets={})
        for number, entry in enumerate(file.keys):
            given = dict(self._given_values(entry, ("keys", number, "joints")))
            values = posture.values.copy()
            values[[self._index[name] for name in given]] = list(given.values())
            position = posture.position if entry.position is None else np.array(entry.position)
            asked = Posture(position, values, self._targets(entry, ("keys", number, "targets")))
            held = frozenset(always_held | set(given))
            posture = self._meet_targets(asked, held, "jacobian")
            if not posture.reached:  # a wider search may jump to a far pose, so it comes second
                far = self._meet_targets(asked, held, "hybrid")
                posture = far if far.reached else posture
            if not posture.reached:
                problem = "cannot be reached; using the nearest pose found"
                message = str(self._document.error(("keys", number, "targets"), problem))
                log.warning("%s", message)
            keys.append(
                _Key(entry.t, posture, held, file.stop if entry.stop is None else entry.stop)
            )
        return keys

    def _hinges(self, name: str, key: KeyPath) -> tuple[str, ...]:
        """Return the one-axis joints that a name stands for: three for a ball, or else one."""
        if name in self.skeleton.balls or name in self._index:
            return self.skeleton.balls.get(name, (name,))
        if name in self.skeleton.by_name:
            raise self._document.error(key, "this joint is fixed, or mimics another")
        hint = suggest(name, [*self.skeleton.balls, *self.joints])
        raise self._document.error(key, f"there is no joint called {quoted(name)}; {hint}")

    def _given_values(self, entry: KeyEntry, key: KeyPath) -> Iterable[tuple[str, float]]:
        """Yield each hinge that a key sets, and its value in rad or m, checked against limits."""
        for name, numbers in entry.joints.items():
            hinges = self._hinges(name, (*key, name))
            if len(numbers) != len(hinges):
                wanted = "three angles like [0, 0, 30]" if len(hinges) == 3 else "one number"
                raise self._document.error((*key, name), f"this joint takes {wanted}")
            for hinge, number in zip(hinges, numbers, strict=True):
                joint = self.chain.joints[self._index[hinge]]
                unit = 1.0 if joint.kind == "prismatic" else math.radians(1)
                # A URDF's 3.1416 or 3.14 is meant to allow 180°.
                slack = 1e-6 if joint.kind == "prismatic" else 2e-3
                if not joint.lower - slack <= unit * number <= joint.upper + slack:
                    span = f"{joint.lower / unit:g} to {joint.upper / unit:g}"
                    raise self._document.error((*key, name), f"must be from {span}, got {number:g}")
                yield hinge, min(max(unit * number, joint.lower), joint.upper)

    def _targets(self, entry: KeyEntry, key: KeyPath) -> dict[str, Target]:
        """Return a key's targets by link, having checked that each link exists."""
        for link in entry.targets:
            try:
                self.skeleton.require_link(link)
            except InputError as error:
                raise self._document.error((*key, link), error.problem) from None
        return {link: _target(target) for link, target in entry.targets.items()}


def _target(entry: TargetEntry) -> Target:
    """Turn a file's target into a `Target`, with Euler angles in degrees made a quaternion."""
    rotation = entry.quaternion and unit_quaternion(entry.quaternion)
    if entry.rotation:
        rotation = quaternion_from_euler([math.radians(angle) for angle in entry.rotation])
    return Target(None if entry.position is None else np.array(entry.position), rotation)


def _nearest_euler(rotation: Quaternion, near: Floats) -> Floats:
    """Return the Euler angles of a rotation that are closest to `near`.

    A rotation has many sets of angles, and the closest suits the joint's limits.
    """
    roll, pitch, yaw = euler_from_quaternion(rotation)
    both = np.array([(roll, pitch, yaw), (roll + math.pi, math.pi - pitch, yaw + math.pi)])
    both -= TURN * np.round((both - near) / TURN)
    return both[np.abs(both - near).sum(axis=1).argmin()]
