"""Turns a stretch of a clip into a motion on the spot, for the files that games load."""

import logging
import math
from typing import Any

import numpy as np

from creatures.body_plans import gait_time
from evolution.analysis.footsteps import stances
from evolution.analysis.way import way_height
from evolution.champion import Champion
from evolution.runs.input_files import read_champion
from numerics.records import Floats
from viewer.clip import Clip
from viewer.export.stride import SEAM, Stride, find_stride
from viewer.figure import Pose
from viewer.portrait import short_clip
from worlds.loop.commands import JUMP_TIME

log = logging.getLogger("evogait")
TOP = -1  # stands for the root's parent, which carries the whole body
_WIDEST_TURN = 60  # ° from one key to the next. A player takes the shorter way round.
_SETTLING, _HELD = 4.0, 16.0  # s from a command until its speed is steady, and until it is over
_LANDING = 1.4  # of a jump's time: by then it stands again


class Motion:
    """Holds the place and the turn of each link's hinge at each key, less the body's travel.

    Places are complex numbers, m, and turns are in radians. Arrays have a row for each key.
    """

    def __init__(self, name: str, clip: Clip, stride: Stride, loops: bool = True) -> None:
        """Sample the clip over `stride` into keys, and restate each link in its parent's frame."""
        self.name, self.clip, self.stride, self.loops = name, clip, stride, loops
        self.blended = loops and stride.seam >= SEAM
        creature, centres = clip.figure.creature, as_complex(clip.figure.centres)
        trace, rows = clip.recorded, slice(stride.first, stride.last + 1)
        root = creature.link_index(creature.root.name)
        self.parents = {root: TOP}  # each after its own parent
        self.hinges = centres.copy()  # as drawn; the root's is its centre
        for joint in creature.joints_from_root():
            child = creature.link_index(joint.child)
            self.parents[child] = creature.link_index(joint.parent)
            self.hinges[child] = complex(*creature.anchor(joint))
        arms = (self.hinges - centres) * np.exp(1j * np.radians(trace.angles[rows]))
        keys = self._keys_in_a_tick(trace.angles[rows])
        self.times = _subdivided(trace.time[rows] - trace.time[stride.first], keys)
        self.shares = self.times / self.times[-1]
        turns = _subdivided(np.radians(trace.angles[rows]), keys)
        places = _subdivided(as_complex(trace.positions[rows]) + arms, keys)
        x, y = trace.centre[stride.first]
        self.origin, self.travel = complex(x, y), complex(places[-1, root] - places[0, root])
        if clip.surface and not clip.floats:  # rise as the ground does, or loops would drift
            under = way_height(clip.surface, np.append(places[[0, -1], root].real, x), clip.size)
            self.origin = complex(x, under[2])
            self.travel = complex(self.travel.real, under[1] - under[0])
        places = places - self.origin - self.travel * self.shares[:, None]
        self.on_parent = {link: self._on_parent(link, places, turns) for link in self.parents}
        """Each link's places and turns in its parent's frame."""
        self._placed: dict[int, Any] = {TOP: (0j, 0.0)}
        for link, parent in self.parents.items():
            (above, turned), (place, turn) = self._placed[parent], self.on_parent[link]
            self._placed[link] = above + place * np.exp(1j * turned), turned + turn

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def carried(self, link: int, drawn: complex) -> Any:
        """Return where a link's point is at each key, given its place in the drawn pose."""
        places, turns = self._placed[link]
        return places + (drawn - self.hinges[link]) * np.exp(1j * turns)

    def pose(self, time: float) -> Pose:
        """Return where the links are at this time, from the origin."""
        centres = list(enumerate(as_complex(self.clip.figure.centres)))
        places = np.array([np.interp(time, self.times, self.carried(*each)) for each in centres])
        turns = [np.interp(time, self.times, self._placed[link][1]) for link, _ in centres]
        return Pose(np.column_stack([places.real, places.imag]), np.degrees(turns))

    def footfalls(self) -> list[tuple[float, str]]:
        """List each landing, as its share of the way through and the name of the link."""
        first, last, _ = self.stride
        contacts, found = self.clip.recorded.contacts, []
        for link in self.clip.feet:
            down = contacts[first:last, link]
            # A loop is repeated, so that a stance across its seam counts once.
            before = down if self.loops else np.full_like(down, down[0])
            starts, _ = stances(np.concatenate([before, down, down]), len(down))
            shares = starts / len(down) - 1  # from the start of the middle copy
            name = self.clip.recorded.links[link]
            found += [(share, name) for share in shares.tolist() if 0 <= share < 1]
        return sorted(found)

    def _keys_in_a_tick(self, angles: Floats) -> int:
        """Count the keys for each recorded row that keep all joints' steps to `_WIDEST_TURN`."""
        steps = np.diff(np.column_stack([angles, np.zeros(len(angles))]), axis=0)  # column `TOP`
        turns = steps[:, list(self.parents)] - steps[:, list(self.parents.values())]
        return max(math.ceil(np.abs(turns).max() / _WIDEST_TURN), 1)

    def _on_parent(self, link: int, all_places: Any, all_turns: Floats) -> tuple[Any, Floats]:
        """Return a link's places and turns in its parent's frame.

        They are as recorded, unless a loop's ends are far apart. Then that gap is spread over it.
        """
        places, turns, parent = all_places[:, link], all_turns[:, link], self.parents[link]
        if parent != TOP:
            places = (places - all_places[:, parent]) * np.exp(-1j * all_turns[:, parent])
            turns = turns - all_turns[:, parent]
        if not self.blended:
            return places, turns
        gap = np.angle(np.exp(1j * (turns[-1] - turns[0])))  # whole turns are no gap
        return places - (places[-1] - places[0]) * self.shares, turns - gap * self.shares


def stride_motion(clip: Clip) -> Motion:
    """Make the motion of a clip's best loop, with a warning if that does not close."""
    motion = Motion("stride", clip, find_stride(clip))
    if motion.blended:
        log.warning(
            "This gait does not repeat exactly: its best stride ends %.1f° from where it began."
            " The difference is spread over the loop, so that it does not jump.",
            motion.stride.seam,
        )
    return motion


def commanded_motions(champion: Champion, title: str) -> list[Motion]:
    """Make the motions idle, walk, run, back and jump of a champion that takes commands."""
    speeds, motions = champion.speeds, []
    assert speeds
    asked = {"idle": 0.0, "walk": speeds.walk, "run": speeds.run, "back": speeds.back}
    for name, speed in asked.items():
        clip = _obeying(champion, name, f"{{at: 0, speed: {speed!r}}}", _HELD)
        motions.append(Motion(name, clip, find_stride(clip, _SETTLING)))
    end = _SETTLING + _LANDING * JUMP_TIME * gait_time(champion.creature)
    clip = _obeying(champion, "jump", f"{{at: {_SETTLING}, jump: true}}", math.ceil(end))
    jump = Stride(clip.row(_SETTLING), clip.row(end), seam=0.0)
    motions.append(Motion("jump", clip, jump, loops=False))
    for motion in motions:
        motion.clip.name = title
    return motions


def _obeying(champion: Champion, name: str, command: str, seconds: float) -> Clip:
    """Record a champion as it obeys one command on level ground, and warn if it falls."""
    task = f"task={{type: steer, commands: [{command}]}}"
    calm = read_champion(champion, [task, "trials.pushes=null", "world.terrain=null"])
    clip = short_clip(calm, seconds)
    if clip.has_fallen(seconds):
        log.warning("It falls in the trial for the clip '%s', so check that clip.", name)
    return clip


def as_complex(points: Floats) -> Any:
    return points[..., 0] + 1j * points[..., 1]


def _subdivided(values: Any, parts: int) -> Any:
    """Put `parts` even steps in the place of each step from one row to the next."""
    rows, steps = np.divmod(np.arange((len(values) - 1) * parts + 1), parts)
    changes = np.diff(values, axis=0, append=values[-1:])
    return values[rows] + (changes[rows].T * steps / parts).T
