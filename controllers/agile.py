"""A creature that does as it is told: evolved strides, and a network that blends and mends them."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from controllers import agile_act
from controllers import observations as kinds
from controllers.agile_act import CURVE, FEATURES, MOMENTS, OF_FOOT, OF_MOTOR, OUTPUTS, STATE
from controllers.base import ControllerSettings, Decoded, Speeds
from controllers.genes import Genes, Value
from controllers.mlp import Width
from controllers.motors import Motor, motors
from controllers.network import NetworkController, weight_values
from controllers.observations import Observation
from controllers.rhythm import GaitName, RhythmSettings
from controllers.tuning import GAINS, Tuning, actuator_gene
from creatures import geometry
from creatures.advice import why_agile_fails
from creatures.body_plans import body_plan, gait_length, gait_time
from creatures.creature import CompleteCreature
from creatures.defaults import ground_sensors
from creatures.footfalls import fastest_gait, gaits_of
from numerics.compiled import Entry
from numerics.records import Floats
from storage.errors import quoted
from storage.schema import AnyCase, Invalid

_DECISIONS = 8  # at least, in √(hip height / g)
_SPEEDS = -2.0, 6.0  # × √(g × hip height)
_STANDING = 0.005  # likewise: a command below this is to stand
_GUIDE = {"speed": _SPEEDS, "rate": (0.0, 1.0), "symmetric": (0.0, 1.0)}  # the rate is × that time
_LARGEST = 4.0  # of a curve's terms, rad, and of the network's weights
_MOTOR = GAINS | dict.fromkeys(MOMENTS, (-_LARGEST, _LARGEST))
_OF_TRUNK = ("lean", kinds.ANGLE), ("spin", kinds.ANGULAR_VELOCITY), ("height", kinds.HEIGHT)


class AgileSettings(ControllerSettings):
    """Takes commands: it stands, walks, runs, backs up and jumps. The config `agile` trains one."""

    reads_anatomy = True
    takes_commands = True

    type: Literal["agile"] = "agile"
    """Selects this kind."""
    gaits: (
        Annotated[tuple[Annotated[GaitName, AnyCase], ...], Field(min_length=2, max_length=6)]
        | None
    ) = None
    """The gaits that guide it, from its slowest to its fastest, such as `[walk, hop, hop]`.

    Default: walk, trot and gallop on four legs, and else a walk and two runs.
    """
    hidden: Annotated[tuple[Width, ...], Field(min_length=1, max_length=4)] = (96, 96)
    """Nodes in each hidden layer."""
    rising: Annotated[tuple[Width, ...], Field(min_length=1, max_length=4)] | None = None
    """Likewise, of a second network, which gets it up from a stumble. Default: it has none."""

    @property
    def gets_up(self) -> bool:
        return self.rising is not None

    def fitted(self, creature: CompleteCreature) -> CompleteCreature:
        """The creature, with ground sensors added to its trunk unless it has some already."""
        if any(sensor.type == "ground" for sensor in creature.sensors):
            return creature
        added = ground_sensors(creature, drops=False, far=False)
        return creature.replace(sensors=(*creature.sensors, *added))

    def complete(self, creature: CompleteCreature) -> "AgileSettings":
        """Refuse a body that does not walk on legs, and choose or check its gaits."""
        if unfit := why_agile_fails(creature):
            raise Invalid(
                f"agile needs a body that stands on legs, and {quoted(creature.name)} {unfit}."
                " `evogait check` shows its limbs, and `evogait evolve sprint` moves any body",
                "type",
            )
        possible = gaits_of(creature)
        middle = "trot" if "trot" in possible else "run"
        usual = ("walk", middle, fastest_gait(creature)) if "walk" in possible else possible * 3
        settings = self.replace(gaits=self.gaits or usual)
        for index, gait in enumerate(settings.gaits or ()):
            try:
                RhythmSettings(gait=gait).complete(creature)
            except Invalid as error:
                raise Invalid(str(error), "gaits", index) from None
        return settings

    def build(self, creature: CompleteCreature) -> "Agile":
        return Agile(self, creature)


class Guide(NamedTuple):
    """One stride at one speed. A curve is a row of Fourier terms, in `agile_act`'s angles."""

    speed: float  # m/s
    rate: float  # strides a second
    symmetric: bool  # the two sides do the same, half a stride apart
    targets: Floats  # a curve for each motor's servo
    angles: Floats  # a curve for each motor, and then one for the trunk's lean


class Agile(NetworkController):
    """The `agile` controller on one body.

    A genome holds its range of speeds, each motor's gains and jump, its guides, any network for
    rising, and its network. The guides are one backwards, one for standing, and one for each gait.
    """

    act = Entry(agile_act.act, "the agile controller")
    look = Entry(agile_act.look, "the agile controller's inputs")
    obey = Entry(agile_act.obey, "the agile controller's outputs")
    drive = "position"
    rectified = True

    def __init__(self, settings: AgileSettings, creature: CompleteCreature) -> None:
        """Lay out what the controller observes, its memory, its networks' widths and its genes."""
        assert settings.gaits
        self.plan, self.gaits = body_plan(creature), settings.gaits
        self.motors, self._tuning = motors(creature, self.plan), Tuning(creature, self.drive)
        self.hip, self.time = gait_length(creature), gait_time(creature)
        self.unit = self.hip / self.time  # m/s, at a Froude number of 1
        self.ticks = max(math.floor(settings.rate * self.time / _DECISIONS), 1)
        self.twins = [_twin(self.motors, index) for index in range(len(self.motors))]
        self.origins, self.per_unit = self._units()
        rises, self._guides = kinds.ground_rises(creature), 2 + len(self.gaits)
        self.observations = self._observations(creature, rises)
        inputs = tuple(self._feature_names(rises))
        outputs = *map(actuator_gene, creature.actuators), *OUTPUTS._fields
        self.widths = [len(inputs), *settings.hidden, len(outputs)]
        self._rising_widths = (
            [len(inputs), *settings.rising, len(outputs)] if settings.rising else []
        )
        self.memory_size = len(STATE) + CURVE + self._guides + 2 * len(self.motors)
        self.memory_size += sum(self._rising_widths) + sum(self.widths)
        network = _weights(inputs, settings.hidden, outputs)
        rising = _weights(inputs, settings.rising, outputs, "rising ") if settings.rising else []
        values = self._values_before_the_networks()
        self._rising_genes = slice(len(values), len(values) + len(rising))
        values += rising + network
        self.genes = _AgileGenes(values, len(network))
        self._head, self._of_motors, self._of_feet = self._body_parameters(creature, len(rises))

    def _units(self) -> tuple[Floats, Floats]:
        """Each actuator's position in the drawn pose, and the motor's radians in a unit of that."""
        servos = self._tuning.servos(count=1)[0]  # the only row: the servos as drawn
        half = (servos["high"] - servos["low"]) / 2
        drawn, per_radian = np.array([(m.drawn, m.per_radian) for m in self.motors]).T
        is_piston = [motor.actuator.type == "linear" for motor in self.motors]
        origins = np.where(is_piston, servos["low"] + (1 + drawn) * half, 0.0)
        return origins, 1 / np.where(per_radian != 0, per_radian * half, 1.0)

    def _observations(
        self, creature: CompleteCreature, rises: Sequence[Observation]
    ) -> list[Observation]:
        """What it reads, in the order that `agile_act` expects."""
        seen, trunk = [], creature.link_index(self.plan.trunk)
        for index, actuator in enumerate(creature.actuators):
            seen.append(Observation(f"{actuator.label} position", kinds.ACTUATOR_POSITION, index))
            seen.append(Observation(f"{actuator.label} speed", kinds.ACTUATOR_SPEED, index))
        of_foot = ("touch", kinds.TOUCH), ("height", kinds.HEIGHT), ("ahead", kinds.AHEAD)
        for foot in self.plan.feet:
            seen += [Observation(f"{foot} {n}", k, creature.link_index(foot)) for n, k in of_foot]
        seen += [*rises, *(Observation(f"trunk {n}", kind, trunk) for n, kind in _OF_TRUNK)]
        seen += [Observation("vx", kinds.CENTRE_VX, 0), Observation("vy", kinds.CENTRE_VY, 0)]
        return [*seen, *kinds.commands(self.unit), Observation("stumble", kinds.STUMBLE, 0)]

    def _feature_names(self, rises: Sequence[Observation]) -> list[str]:
        """The names of the network's inputs, in order. `rises` are what the ground sensors see."""
        return [
            *FEATURES._fields,
            *(f"{m.actuator.label} {name}" for m in self.motors for name in OF_MOTOR._fields),
            *(f"{foot} {name}" for foot in self.plan.feet for name in OF_FOOT._fields),
            *(f"guide {number}" for number in range(self._guides)),
            *(each.name for each in rises),
        ]

    def _values_before_the_networks(self) -> list[Value]:
        """The genome's entries for the range of speeds, the motors and the guides."""
        named = [("speeds", name, _SPEEDS) for name in Speeds._fields]
        for motor in self.motors:
            named += [(actuator_gene(motor.actuator), *each) for each in _MOTOR.items()]
        for gene in (f"guide {number}" for number in range(self._guides)):
            named += [(gene, *each) for each in _GUIDE.items()]
            terms = range(CURVE * (2 * len(self.motors) + 1))
            named += [(gene, f"term {term}", (-_LARGEST, _LARGEST)) for term in terms]
        return [Value(gene, name, *ends, tunable=False) for gene, name, ends in named]

    def _body_parameters(self, creature: CompleteCreature, views: int) -> tuple[Floats, ...]:
        """The parameters that no gene sets, of `agile_act`'s HEADER, MOTOR and FOOT rows."""
        plan, ground = self.plan, geometry.ground_level(creature)
        centres = {k.name: geometry.mass_properties(creature, k) for k in creature.links}
        middle = sum(k.mass * k.centre[0] for k in centres.values()) / geometry.total_mass(creature)
        row = [len(self.motors), len(plan.feet), views, self._guides, len(self.widths) - 1]
        head = [*row, self.ticks, self.hip, self.time, centres[plan.trunk].centre[1] - ground]
        head += [0, len(self._rising_widths[1:]), sum(self._rising_widths)]  # `decode` sets the 0
        own = [(motor.evened, motor.drawn, motor.per_radian) for motor in self.motors]
        of_motors, of_feet = np.column_stack([self.twins, self.origins, self.per_unit, own]), []
        for leg in plan.legs:
            other = twin if (twin := plan.twin(leg)) and len(twin.feet) == len(leg.feet) else leg
            for foot, twin_foot in zip(leg.feet, other.feet, strict=True):
                x, y = np.mean([centres[foot].centre, centres[twin_foot].centre], axis=0)
                of_feet += [plan.feet.index(twin_foot), y - ground, x - middle]
        return np.array(head), of_motors, np.array(of_feet)

    def guided(self, speeds: Speeds, gains: Floats, guides: Sequence[Guide]) -> Floats:
        """The genome with these speeds, gains and guides, with no jump and a silent network."""
        parts = [np.array(speeds) / self.unit, np.pad(gains, ((0, 0), (0, len(MOMENTS)))).ravel()]
        for guide in guides:
            heading = guide.speed / self.unit, guide.rate * self.time, guide.symmetric
            parts += [np.array(heading), guide.targets.ravel(), guide.angles.ravel()]
        values = np.concatenate(parts)
        return np.clip(self.genes.unscale(np.pad(values, (0, self.genes.size - len(values)))), 0, 1)

    def with_jumps(self, genome: Floats, jumps: Floats) -> Floats:
        """A copy of the genome for each jump, which has each motor's angle at each moment."""
        places = len(Speeds._fields) + np.arange(len(_MOTOR) * len(self.motors))
        places = places.reshape(len(self.motors), -1)[:, len(GAINS) :]
        genomes = np.tile(genome, (len(jumps), 1))
        genomes[:, places] = (jumps / _LARGEST + 1) / 2
        return genomes

    def as_guided(self, genome: Floats, other: "Agile") -> Floats:
        """A genome for `other`, with this one's speeds, gains, jump and guides and zero weights."""
        return np.r_[
            genome[: self._rising_genes.start], other.genes.guess[self._rising_genes.start :]
        ]

    def with_rising(self, genome: Floats, other: Floats) -> Floats:
        """A copy of `genome`, whose get-up network is the main network of the genome `other`."""
        changed = genome.copy()
        changed[self._rising_genes] = other[-len(changed[self._rising_genes]) :]
        return changed

    def guide_weights(self, memory: Floats) -> Floats:
        """Each guide's share in the blend, from one tick's memory."""
        return memory[len(STATE) + CURVE :][: self._guides]

    def is_rising(self, memory: Floats) -> bool:
        """Whether the get-up network is in charge, by one tick's memory."""
        return bool(memory[STATE.rising] > 0)

    def speeds(self, genome: Floats) -> Speeds:
        """The backward, walking and running speeds that begin the genome, to 0.01 m/s."""
        back, walk, run = (_SPEEDS[0] + np.ptp(_SPEEDS) * genome[: len(Speeds._fields)]) * self.unit
        return Speeds(*(round(float(each), 2) + 0.0 for each in (min(back, 0), walk, max(run, 0))))

    def decode(self, genomes: Floats) -> Decoded:
        """Lay each genome out as `agile_act` reads it."""
        count, motor_count = len(genomes), len(self.motors)
        sizes = [len(Speeds._fields), len(_MOTOR) * motor_count]
        sizes.append(self._guides * (len(_GUIDE) + CURVE * (2 * motor_count + 1)))
        ends = *np.cumsum(sizes), self._rising_genes.stop
        _, own, guides, rising, weights = np.split(self.genes.scale(genomes), ends, axis=1)
        ranges = np.array([self.speeds(genome) for genome in genomes]).reshape(count, -1)[:, ::2]
        guides = self._with_ranges(guides.reshape(count, self._guides, -1)).reshape(count, -1)
        gains, jumps = np.split(own.reshape(count, motor_count, -1), [len(GAINS)], axis=2)
        of_motors = np.dstack([np.tile(self._of_motors, (count, 1, 1)), jumps]).reshape(count, -1)
        rows = self._head, self._of_feet, self.widths, self._rising_widths
        head, of_feet, widths, rising_widths = (np.tile(row, (count, 1)) for row in rows)
        usual = np.hstack([ranges, head, of_motors, of_feet, guides, widths, weights])
        usual[:, agile_act.HEADER.rising_start] = usual.shape[1]
        parameters = np.hstack([usual, rising_widths, rising])
        return Decoded(parameters, self._tuning.scaled_servos(gains), self._tuning.bands(count))

    def _with_ranges(self, guides: Floats) -> Floats:
        """Head each guide's curves with an `agile_act.GUIDE`, which has the speeds that it serves.

        Guide 0 goes backwards, 1 stands, and the rest go ahead. The next gait takes over 20% of
        the way to its speed, since strides shrink better than they stretch.
        """
        (speeds, rates, symmetric), curves = guides[..., :3].transpose(2, 0, 1), guides[..., 3:]
        ahead = np.maximum.accumulate(np.maximum(speeds[:, 2:], 2 * _STANDING), axis=1)
        changes = 0.8 * ahead[:, :-1] + 0.2 * ahead[:, 1:]
        fixed = np.tile([-1e3, -_STANDING, _STANDING, 1e3], (len(guides), 1))
        bounds = np.hstack([fixed[:, :3], changes, fixed[:, 3:]]) * self.unit
        back = np.minimum(speeds[:, :1], -_STANDING)
        per_speed = np.hstack([1 / back, 0 * back, 1 / ahead]) / self.unit
        heading = bounds[:, :-1], bounds[:, 1:], per_speed, rates / self.time, symmetric
        return np.concatenate([np.stack(heading, axis=2), curves], axis=2)


class _AgileGenes(Genes):
    """Genes whose random genomes have flat guides, and a network with small weights."""

    def __init__(self, values: list[Value], weight_count: int) -> None:
        super().__init__(values)
        self._weight_count = weight_count  # of the main network, which ends the genome

    @property
    def guess(self) -> Floats:
        """The genome that stands for a value of 0 in every entry."""
        return self.unscale(np.zeros(self.size))

    def random(self, rng: np.random.Generator, count: int) -> Floats:
        """`count` copies of `guess`, with a little noise on the main network's weights only."""
        genomes = np.tile(self.guess, (count, 1))
        genomes[:, -self._weight_count :] += rng.uniform(-0.01, 0.01, (count, self._weight_count))
        return genomes


@lru_cache(maxsize=4)  # naming them takes longer than all else in building the controller
def _weights(
    inputs: Sequence[str], hidden: Sequence[int], outputs: Sequence[str], prefix: str = ""
) -> list[Value]:
    """A genome's entries for one network. The names of its genes begin with `prefix`."""
    values = weight_values(inputs, hidden, outputs, [_LARGEST] * (len(hidden) + 1))
    return [each._replace(gene=prefix + each.gene) for each in values] if prefix else values


def _twin(motors: Sequence[Motor], index: int) -> int:
    """The number of the motor that has this one's place on the other side, or else its own."""
    alike = [number for number, motor in enumerate(motors) if motor.role == motors[index].role]
    return sum(alike) - index if len(alike) == 2 else index
