"""The rules of play: what the keys and sticks ask for, what follows a fall, and the grounds.

The window and the page both go by them, so that they feel the same. It needs no pygame.
"""

import math

import numpy as np

from controllers.base import Speeds
from controllers.observations import ASKED_SPEED
from creatures import geometry
from creatures.body_plans import gait_length, gait_time
from creatures.creature import Creature
from evolution.command_trials import speed_range
from numerics.records import Floats
from viewer.clip import Clip, Framing
from viewer.landscape import obstacles
from worlds.experiment import Experiment
from worlds.ground.surface import Surface
from worlds.settings import Terrain
from worlds.simulator import Simulator

DEAD_ZONE = 0.2  # of a stick's or a trigger's travel, which asks for nothing
PAUSE_AFTER_FALL = 1.2  # s for which it lies, before it is stood on its feet
GROUNDS = ("flat", "slopes", "rough", "steps", "course")

_LENGTHS_ACROSS, _SECONDS_ACROSS = 3.5, 1.4  # of the view: body lengths; and at its top speed
_SLOPE = math.tan(math.radians(10))
# Heights are in hip heights, and lengths in paces.
_BUMP, _STEP, _HURDLE = 0.08, 0.1, 0.2
_BUMP_LENGTH, _TREAD, _HILL_LENGTH, _RUN_UP = 0.6, 3.0, 24.0, 5.0
_FLIGHTS = 40  # of steps up and down, beyond which the ground is level
_Piece = tuple[float, float]  # of ground: how far it goes on, and how far it rises, m


def speeds_of(simulator: Simulator, genome: Floats) -> Speeds | None:
    """Find the speeds that a genome can be asked for. None if its controller hears no commands."""
    listens = any(each.kind == ASKED_SPEED for each in simulator.controller.observations)
    return speed_range(simulator, genome) if listens else None


def framing_for_play(clip: Clip) -> Framing:
    """Frame a steered clip with room for a jump, and for the ground ahead at top speed."""
    low, high = clip.figure.bounds(clip.figure.rest)
    tall = high[1] - low[1] + gait_length(clip.experiment.creature)
    fastest = speed_range(clip.simulator, clip.genome).run
    across = max(_LENGTHS_ACROSS * clip.size, _SECONDS_ACROSS * fastest)
    return Framing(across, float(tall), across)


def asked_speed(speeds: Speeds, lean: float, hurry: float) -> float:
    """Turn the controls into the speed to ask for, m/s.

    `lean` is from −1 for left to 1 for right, and `hurry` from 0 for a walk to 1 for a run.
    A key gives an end of the range, and a stick or a trigger anything between.
    """
    pace = speeds.walk + hurry * (speeds.run - speeds.walk)
    return lean * (pace if lean > 0 else min(pace, -speeds.back))


def past_dead_zone(travel: float) -> float:
    """Rescale a stick's or a trigger's travel, from −1 to 1, so that it is 0 near its rest."""
    return math.copysign(min(max(abs(travel) - DEAD_ZONE, 0) / (1 - DEAD_ZONE), 1), travel)


def full_shove(creature: Creature) -> float:
    """Return the change of speed that the longest drag gives, m/s: √(g × hip height)."""
    return geometry.GRAVITY * gait_time(creature)


def place_to_stand(surface: Surface, x: float, size: float) -> float:
    """Find where to stand a creature of this length that fell at x.

    It is the nearest place that has no wall within half its length, and no gap under it.
    With none in four lengths each way, it is the start if there are gaps about, or else x.
    """
    around = x - 5 * size, x + 5 * size
    edges, gaps = surface.edges(*around), obstacles(surface, *around).gaps[..., 0]
    walls = edges[edges[:, 1] != edges[:, 2], 0]
    for place in sorted(x + size * np.linspace(-4, 4, 33), key=lambda place: abs(place - x)):
        in_a_gap = ((gaps[:, 0] < place) & (place < gaps[:, -1])).any()
        if not in_a_gap and (np.abs(walls - place) > size / 2).all():
            return float(place)
    return 0.0 if len(gaps) else x


def on_ground(experiment: Experiment, ground: str) -> Experiment:
    """Move an experiment to one of `GROUNDS`. Its sensors stay, so its genomes still fit."""
    world = experiment.world.replace(terrain=terrain_of(experiment.creature, ground))
    return experiment.with_sections(world=world)


def terrain_of(creature: Creature, ground: str) -> Terrain:
    """Size one of `GROUNDS` to a body."""
    hip, pace = gait_length(creature), _pace(creature)
    if ground == "slopes":  # waves, whose steepest is the slope
        length = max(_HILL_LENGTH * pace, 0.2)
        return Terrain(hill_height=_SLOPE * length / math.pi, hill_length=length)
    if ground == "rough":
        return Terrain(roughness=_BUMP * hip, bump_length=max(_BUMP_LENGTH * pace, 0.01))
    if ground == "steps":
        return _drawn([(_RUN_UP * pace, 0.0), *_steps(hip, pace, 4) * _FLIGHTS])
    return _drawn(_course(hip, pace)) if ground == "course" else Terrain()


def finish_line(creature: Creature) -> float:
    """Return the x at which the course ends, m, in a trial whose `ground_shift` is 0."""
    return sum(run for run, _ in _course(gait_length(creature), _pace(creature)))


def _pace(creature: Creature) -> float:
    """Return the unit of length along the ground, m: the hip height, or half a long body."""
    return max(gait_length(creature), geometry.body_length(creature) / 2)


def _steps(hip: float, pace: float, count: int) -> list[_Piece]:
    """Make so many steps up, and as many down again."""
    up, down, tread = (0.0, _STEP * hip), (0.0, -_STEP * hip), (_TREAD * pace, 0.0)
    return [up, tread] * count + [down, tread] * count


def _course(hip: float, pace: float) -> list[_Piece]:
    """Lay out the course: a hill, bumps, steps, and two hurdles to jump."""
    level, ramp = (_RUN_UP * pace, 0.0), 5 * pace
    hill = [(ramp, _SLOPE * ramp), (2 * pace, 0.0), (ramp, -_SLOPE * ramp)]
    heights = _BUMP * hip * np.array([0, 0.6, 0.1, 1, 0.3, 0.8, 0, 0.5, 0.9, 0.2, 0.7, 0])
    bumps = [(_BUMP_LENGTH * pace, float(rise)) for rise in np.diff(heights)]
    hurdle = [level, (0.0, _HURDLE * hip), (_HURDLE * hip / 2, 0.0), (0.0, -_HURDLE * hip), level]
    return [level, *hill, level, *bumps, level, *_steps(hip, pace, 2), level, *hurdle * 2]


def _drawn(pieces: list[_Piece]) -> Terrain:
    """Join pieces of ground end to end, from the start."""
    return Terrain(points=np.cumsum([(0.0, 0.0), *pieces], axis=0).round(6).tolist())
