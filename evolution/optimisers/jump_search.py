"""The search for the jump that guides an `agile` controller: a crouch, a push and a tuck.

PPO's noise never strings those together by itself, and evolution finds them in a second.
"""

from typing import Any

import numpy as np

from controllers.agile import Agile
from controllers.agile_act import MOMENTS
from controllers.genes import SketchedGenes, Value
from controllers.motors import Motor
from evolution.learning.steering import FULL_RISE, take_off_time
from evolution.optimisers.cma import CmaStage
from evolution.optimisers.findings import NamedArrays
from evolution.optimisers.stages import Cost
from evolution.workers.threads import Workers
from numerics.records import Floats
from worlds.experiment import Experiment
from worlds.loop.commands import JUMP_TIME
from worlds.settings import Terrain, TimedCommand

_STAGE = CmaStage(population=32, sigma=0.06, covariance="diagonal")
_REACH = 2.0  # rad that a jump may add to a servo's target, either way
_AFTER = 0.6  # × √(hip height / g) after the jump's time, for which it must stay up
_LOCKED = 0.85  # a joint that is drawn at a command beyond this is at its stop, as a person's knee
_TUCK = 0, 0, 0, 1.6, 1.6, 0, 0, 0, 0  # rad by which such a joint folds at each moment


def _sketch(motor: Motor) -> Floats:
    """A motor's jump before any search: a locked knee tucks in the air, and the rest keep still.

    Such a leg would otherwise often learn to ram itself straight, which fails in mid-stride.
    """
    is_locked = motor.limb is not None and bool(motor.limb.feet) and abs(motor.drawn) > _LOCKED
    return -np.sign(motor.drawn * motor.per_radian) * is_locked * np.array(_TUCK)


def _standing_jump(experiment: Experiment) -> list[Experiment]:
    """The experiment of one jump from a stand on level ground, with next to no network."""
    script = (TimedCommand(speed=0.0, jump=True),)
    task = experiment.task.replace(commands=script, speed=None, speeds=None)
    sections = {
        "controller": experiment.controller.replace(hidden=(1,), rising=None),
        "task": task.replace(fitness=task.fitness.replace(lean=1.0)),
        "world": experiment.world.replace(terrain=Terrain()),
        "trials": experiment.trials.replace(pushes=None),
    }
    return [experiment.with_sections(**sections)]


class JumpSearch:
    """CMA-ES over each motor's angle at each moment of a jump. The limbs of a pair move alike."""

    def __init__(self, workers: Workers, guided: Floats, state: NamedArrays) -> None:
        """`guided` is the genome that the jump is for, and `state` what the search has learnt."""
        (self._workers,) = workers.derived(_standing_jump)
        agile, small = workers.simulator.controller, self._workers.simulator.controller
        assert isinstance(agile, Agile) and isinstance(small, Agile)
        self._agile, self._small, self._guided = agile, small, guided
        self._base = agile.as_guided(guided, small)
        sketches = {motor.role: _sketch(motor) for motor in agile.motors}
        roles, sketch = list(sketches), np.concatenate(list(sketches.values()))
        self._role_of = [roles.index(motor.role) for motor in agile.motors]
        values = [Value(role, moment, -_REACH, _REACH) for role in roles for moment in MOMENTS]
        self._genes = SketchedGenes(values, (sketch / _REACH + 1) / 2, _STAGE.sigma)
        self._cma = _STAGE.build(self._genes, np.zeros((0, len(values))))
        self._cma.state = state

    @property
    def state(self) -> NamedArrays:
        return self._cma.state

    def best(self) -> Floats:
        """The guided genome, with the best jump so far."""
        return self._agile.with_jumps(self._guided, self._jumps(self._cma.leaders()[:1]))[0]

    def run_generation(self, rng: np.random.Generator) -> Cost:
        """Run one generation of CMA-ES on the jump, and return its cost."""
        simulator, agile = self._workers.simulator, self._agile
        points = self._cma.ask(rng).genomes
        rates = (min(simulator.experiment.trials.rates),)
        trials = simulator.trials([int(rng.integers(2**63))], count=4, rates=rates)
        # A trial gives only its end state and totals, so the same one runs four times: up to the
        # jump's push, its take-off, its peak and its end. These times are in √(hip height / g).
        times = *(take_off_time(agile) + np.array([-0.25, 0, 0.8])), JUMP_TIME + _AFTER
        ticks = np.array(times) * agile.time * simulator.experiment.controller.rate
        trials.table[1:], trials.table["ticks"] = trials.table[0], np.ceil(ticks)
        results = self._workers.run(self._small.with_jumps(self._base, self._jumps(points)), trials)
        self._cma.tell(points, self._merit(points, results.tallies, trials.table["ticks"][-1]), rng)
        return Cost.of(results)

    def _jumps(self, points: Floats) -> Floats:
        """The angles of these points in rad, indexed by point, motor and moment of the jump."""
        return self._genes.scale(points).reshape(len(points), -1, len(MOMENTS))[:, self._role_of]

    def _merit(self, points: Floats, tallies: Any, full_ticks: int) -> Floats:
        """Score each jump by its take-off speed, its height and the share of the trial it lasts.

        It loses for travel, lean, large angles, strain and a fall. A blow-up scores -1000.
        """
        agile, (pushing, off, peak, landed) = self._agile, tallies.T
        seconds = np.maximum(off["time"] - pushing["time"], 1e-3)
        rise = np.minimum((off["y"] - pushing["y"]) / seconds / agile.unit / FULL_RISE, 1)
        height = np.minimum(peak["jump_sum"] / agile.hip / 0.6, 1)
        travel, lean = np.abs(landed["x"]) / agile.hip, landed["lean_sum"] / landed["time"]
        size = np.square(self._genes.scale(points)).mean(axis=1)
        lasted = landed["ticks"] / full_ticks
        merit = 1.5 * rise + height + lasted - 0.5 * travel - 2 * lean - 0.4 * size
        merit -= 0.3 * np.maximum(landed["strain"] - 0.6, 0) + 0.2 * landed["fell"]
        return np.where(tallies["blew_up"].any(axis=1), -1e3, np.nan_to_num(merit, nan=-1e3))
