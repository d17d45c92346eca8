"""Telling a game's maker which setting of the space a creature cannot work with, once each."""

import logging
import math
import weakref

import pymunk

from worlds import standards
from worlds.experiment import Experiment
from worlds.tables.host import Placement

log = logging.getLogger("evogait")
_STEP_SLACK = 1.05  # a step may be this many times as long as the longest that it was tried at
_SLOP_MARGIN = 20  # the advised slop is this many times less than the deepest that is allowed
_FRAME_RATE = 60  # Hz: the advised rate is a multiple of it
_ODD_PACE = 4  # this many times as fast or as slow is more likely a muddle of units than meant

_said: weakref.WeakKeyDictionary[pymunk.Space, set[object]] = weakref.WeakKeyDictionary()


def complain(space: pymunk.Space, topic: object, message: str) -> None:
    """Log a warning, unless this space has had one on this topic."""
    said = _said.setdefault(space, set())
    if topic not in said:
        said.add(topic)
        log.warning("%s", message)


def check_settings(
    space: pymunk.Space, experiment: Experiment, place: Placement, size: float, dt: float
) -> None:
    """Complain of each setting that is worse than the creature's trials had. `size` is in m."""
    name, trials = experiment.creature.name, experiment.trials
    least_rate = min(trials.rates) * place.pace / _STEP_SLACK
    rate = _FRAME_RATE * math.ceil(least_rate / _FRAME_RATE)
    if not 1 / _ODD_PACE < place.pace < _ODD_PACE:
        _complain_of_units(space, name, place, rate)
        return  # other advice would be in the muddled units too
    if dt * least_rate > 1:
        complain(
            space,
            ("step", rate),
            f"A step of {dt:.3g} s is too long for '{name}'. Set dt = 1 / {rate}, and call"
            f" actor.update(dt) and space.step(dt) {rate // _FRAME_RATE} times in each frame of"
            f" 1/{_FRAME_RATE} s.",
        )
    if space.iterations < trials.iterations:
        complain(
            space,
            ("iterations", trials.iterations),
            f"The space has too few iterations to hold '{name}' together."
            f" Set space.iterations = {trials.iterations} or more.",
        )
    deepest = standards.MOST_SINK * standards.length_scale(size) * place.scale
    if space.collision_slop > deepest:
        complain(
            space,
            "slop",
            f"The space lets '{name}' sink {space.collision_slop / place.scale:.2g} m into the"
            f" floor. Set space.collision_slop = {deepest / _SLOP_MARGIN:.1g}.",
        )


def _complain_of_units(space: pymunk.Space, name: str, place: Placement, rate: int) -> None:
    """Give the scale that suits the space's gravity, and the gravity that suits the scale."""
    gravity, excess = space.gravity.length, place.pace**2
    complain(
        space,
        "units",
        f"Gravity of {gravity:g} at scale={place.scale:g} makes '{name}' move at {place.pace:.2g}"
        f" times its own pace, which needs {rate} steps a second. `scale` is the space's units in a"
        f" metre: for its own pace, spawn it with scale={place.scale * excess:.4g}, or make gravity"
        f" {gravity / excess:.4g}.",
    )
