"""A loop of poses that the servos follow. The poses are the genes; a sketch can start them."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from controllers.base import ControllerSettings, Decoded, FittedController
from controllers.foot_paths import FootPath, poses_along
from controllers.genes import Genes, SketchedGenes, Value
from controllers.tuning import Tuning, actuator_gene
from creatures.creature import CompleteCreature
from creatures.parts import Actuator, AngularActuator
from kinematics.rotations import hermite
from numerics.branching import any_lane, where
from numerics.compiled import Entry
from numerics.elementary import floor
from numerics.records import Floats
from storage.errors import quoted, suggest
from storage.schema import Coordinate, Integer, Invalid, Name, Number, Range

MOST_KEYS = 64
_USUAL_KEYS = 6
_USUAL_PERIOD = 0.6  # s
Pose = dict[Name, Coordinate]


class KeyframesSettings(ControllerSettings):
    """Poses, evenly spaced in a loop, that set the servos' targets."""

    type: Literal["keyframes"] = "keyframes"
    """Selects this kind."""
    keys: Annotated[Integer, Field(ge=2, le=MOST_KEYS)] | None = None
    """Poses in the loop. Default: as many as `poses` has, or 6."""
    periods: Range = (0.2, 2.0)
    """The shortest and the longest loop, s."""
    feet: Annotated[tuple[FootPath, ...], Field(max_length=100)] = ()
    """A sketch to start from, as paths of link ends. IK turns it into `poses`."""
    poses: Annotated[tuple[Pose, ...], Field(max_length=MOST_KEYS)] = ()
    """A sketch to start from, as °, m or °/s by actuator. One that is left out stays as drawn."""
    period: Annotated[Number, Field(gt=0)] | None = None
    """The sketch's loop, s. Default: 0.6, or the nearest that `periods` allows."""
    spread: Annotated[Number, Field(ge=0, le=1)] = 0.15
    """How far the first generation scatters about the sketch, as a share of each range."""

    def complete(self, creature: CompleteCreature) -> "KeyframesSettings":
        """Check the sketch, turn any foot paths into poses, and fill in the keys and the period."""
        shortest, longest = self.periods
        if shortest < 1e-6:
            raise Invalid("periods must be above 0", "periods")
        if self.period is not None and not shortest <= self.period <= longest:
            raise Invalid(f"must be within 'periods', {shortest:g} to {longest:g} s", "period")
        if self.feet and self.poses:
            raise Invalid("and 'poses' are two ways to give one sketch; keep one", "feet")
        keys = self.keys or len(self.poses) or _USUAL_KEYS
        if self.poses and len(self.poses) != max(keys, 2):
            raise Invalid(f"needs {max(keys, 2)}, one for each key; got {len(self.poses)}", "poses")
        labels = [actuator.label for actuator in creature.actuators]
        for index, pose in enumerate(self.poses):
            for label in pose:
                if label not in labels:
                    problem = f"no actuator goes by {quoted(label)}; {suggest(label, labels)}"
                    raise Invalid(problem, "poses", index, label)
        poses = poses_along(creature, self.feet, keys) if self.feet else self.poses
        period = self.period or (min(max(_USUAL_PERIOD, shortest), longest) if poses else None)
        return self.replace(keys=keys, feet=(), poses=poses, period=period)

    def build(self, creature: CompleteCreature) -> "Keyframes":
        return Keyframes(self.complete(creature), creature)


def act(
    parameters: Floats, memory: Floats, sensors: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Command each actuator's place in the loop at this time, eased between two keys.

    `parameters` are each actuator's keys in turn, and then the period.
    """
    keys = (len(parameters) - 1) // max(len(commands), 1)
    place = time / parameters[-1] * keys
    passed = floor(place)
    last = passed % keys
    for key in range(keys):
        here = last == key
        if any_lane(here):
            for actuator in range(len(commands)):
                own = parameters[keys * actuator :]
                eased = hermite(own[key], own[(key + 1) % keys], place - passed)
                commands[actuator] = where(here, eased, commands[actuator])
    return True  # as an `Act`: the commands may change even if the inputs do not


class Keyframes(FittedController):
    """The controller that plays a loop of poses.

    A gene is one actuator's place in its range at every key. The period is a gene of its own.
    """

    act = Entry(act, "the keyframes controller", ("controllers", "kinematics"))
    drive = "position"

    def __init__(self, settings: KeyframesSettings, creature: CompleteCreature) -> None:
        """List the genes. If the settings sketch poses and a period, genomes start near those."""
        self._tuning = Tuning(creature, self.drive)
        actuators, keys = creature.actuators, range(settings.keys or _USUAL_KEYS)
        values = [Value(actuator_gene(a), f"key {k}", -1.0, 1.0) for a in actuators for k in keys]
        values.append(Value("all", "period", *settings.periods))
        self.genes = Genes(values)
        if settings.poses and settings.period:
            sketch = [
                _share(pose.get(a.label, _as_drawn(creature, a)), a.range)
                for a in actuators
                for pose in settings.poses
            ]
            sketch.append(_share(settings.period, settings.periods))
            self.genes = SketchedGenes(values, np.array(sketch), settings.spread)

    def decode(self, genomes: Floats) -> Decoded:
        count, tuning = len(genomes), self._tuning
        return Decoded(self.genes.scale(genomes), tuning.servos(count), tuning.bands(count))


def _as_drawn(creature: CompleteCreature, actuator: Actuator) -> float:
    """The target that holds an actuator in the drawn pose: °, m or °/s."""
    if isinstance(actuator, AngularActuator):
        return creature.joint(actuator.joint).angle
    return 0.0 if actuator.type == "speed" else math.dist(*creature.piston_ends(actuator))


def _share(value: float, bounds: tuple[float, float] | None) -> float:
    """Where a value lies between two bounds, from 0 to 1."""
    assert bounds is not None
    low, high = bounds
    return min(max((value - low) / (high - low), 0.0), 1.0) if high > low else 0.5
