"""The audit's verdict: does a gait hold from unseen starts, for longer, under finer physics?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from storage.errors import quoted
from worlds import standards
from worlds.inspection import Inspection
from worlds.obedience import HeldSpeed, Jumps, Obedience
from worlds.settings import TrialSettings
from worlds.simulator import Simulator
from worlds.standards import KEPT
from worlds.tasks.run import RunTask
from worlds.tasks.task import Task
from worlds.trials import TrialPlan

_STUCK = 0.1  # of its mean score
_NEARLY_ALL = 0.85  # of the trials
_CRASHING_ADVICE = (
    "On a course, a rare crash can do this. Search for longer, or hold a lower speed with"
    " task.froude; or else raise trials.rates."
)
_CARRIED_ADVICE = "Lessen world.wind or world.terrain.slope, or breed it to go against them."
_ROLLING_ADVICE = (
    "Give it something to work against, such as a slope or a spring's kd in its wheels, and a motor"
    " that can push it along."
)
_TEACHING_ADVICE = "Search for longer, or try another --seed."
_FLYING_ADVICE = (
    "Search for longer. If no search lifts it, make it lighter or its wings' `width` greater, and"
    " put a wing at the end of an arm, over its centre of mass."
)


@dataclass(frozen=True)
class Audit:
    """A verdict, and the figures behind it. Scores are medians, and faults the worst seen."""

    passed: bool
    reasons: tuple[str, ...]
    """Why it failed, in plain words."""
    retention: float
    """Its score here over the score that won it the selection, for the same length of time."""
    steadiness: float
    """Its score in the last 10 s over that in the first 10 s, on the same ground."""
    joint_gap: float
    """m."""
    sink: float
    """Into the ground, m."""
    overshoot: float
    """Past a joint's limit, °."""
    energy_excess: float
    """J gained in half a second beyond the work done and its margins. Below 0 is sound."""
    failed_checks: tuple[str, ...] = ()
    """The name of the check behind each reason."""
    advice: tuple[str, ...] = ()
    """What to try, for each reason."""
    unchecked: tuple[str, ...] = ()
    """The names of the checks that could not be made."""
    notes: tuple[str, ...] = ()
    """Why a check was not made, or was made in another way."""
    commands: Obedience | None = None
    """In the task `steer`, its figures on each command by itself."""


@dataclass(frozen=True)
class AuditContext:
    """All that a verdict rests on, apart from the inspections of the audit's trials."""

    size: float  # the body length, m
    baseline: float  # the score to retain, counted the way that it was bred to go
    measured_afresh: bool = False  # the baseline is not the score that won the selection
    task: Task = field(default_factory=RunTask)
    duration: float = standards.DURATION  # of the audit's trials, s
    bred_for_score: bool = True  # and not for other terms or a function
    fitness_retention: float | None = None  # takes the place of the score's
    fell_on: Mapping[str, int] = field(default_factory=dict)  # trials for each link, most first
    fragile: Sequence[str] = ()
    trunk: str | None = None
    uneven_ground: bool = False
    on_course: bool = False
    limp_travel: float | None = None  # m, where a wind or a slope moves a limp body
    kept_when_held: float = 0.0  # of its late score, with its motors held still after the start
    notes: tuple[str, ...] = ()
    obedience: Obedience | None = None  # takes the place of headway, fading and coasting


class _Fault(NamedTuple):
    check: str
    reason: str
    advice: str


def audit_trials(
    simulator: Simulator, key: Sequence[int], duration: float, **changes: Any
) -> TrialPlan:
    """The plan of the audit's trials, with any of their `trials` settings changed.

    The starts do not depend on how the champion was trained. The physics is never coarser.
    """
    experiment, usual = simulator.experiment, TrialSettings()
    standard = usual.replace(
        count=standards.TRIALS,
        rates=(max([experiment.rate_at_least(standards.RATE), *experiment.trials.rates]),),
        iterations=max(standards.ITERATIONS, experiment.trials.iterations),
        pushes=experiment.trials.pushes,
        drop=usual.drop * min(standards.length_scale(simulator.size), 1.0),
    )
    return simulator.plan(key, duration, **dict(standard) | changes)


def judge(inspections: Sequence[Inspection], context: AuditContext) -> Audit:
    """The audit's verdict on these inspected trials, with a reason and advice for each fault.

    Each reason is a cause. What only follows from another, as a fade from falls, is left out.
    """
    sound = [each for each in inspections if not each.blew_up]
    standing = [each for each in sound if not each.fell]
    typical = _summed_up(inspections, np.median)
    lasting = _summed_up(standing or inspections, np.median)
    # A gait that was not bred for its score may go backwards. `way` makes its scores positive.
    way = -1 if not context.bred_for_score and context.baseline < 0 else 1
    retention = context.fitness_retention
    if retention is None:
        retention = _ratio(way * typical.window_score, way * context.baseline)
    at_first = lasting.early_score if way * lasting.early_score > 0 else lasting.window_score
    steadiness = _ratio(way * lasting.late_score, way * at_first)
    faults = list(_falls(inspections, context))
    if context.obedience:
        faults += _disobedience(context.obedience)
    elif context.bred_for_score and 2 * len(standing) > len(inspections):
        faults += _headway(lasting, steadiness, context)
    if 2 * len(sound) > len(inspections):
        faults += _retention(retention, typical, context)
    faults += _physics(sound, len(inspections), context)
    checks, reasons, advice = zip(*faults, strict=True) if faults else ((), (), ())
    worst = _summed_up(inspections, np.max)
    gauges = worst.joint_gap, worst.sink, worst.overshoot, worst.energy_excess
    words = checks, advice, _unchecked(context), context.notes
    return Audit(
        not faults, reasons, retention, steadiness, *gauges, *words, commands=context.obedience
    )


def _unchecked(context: AuditContext) -> tuple[str, ...]:
    """The names of the checks that are skipped for a gait that was not bred for its score."""
    if context.bred_for_score:
        return ()
    retention = ("retention", "step") if context.fitness_retention is None else ()
    return "headway", "coasting", "terrain", "fading", *retention


def _summed_up(inspections: Sequence[Inspection], statistic: Any) -> Inspection:
    """One inspection, each of whose fields is this statistic over all the trials."""
    return Inspection(*statistic(np.array(inspections, float), axis=0).tolist())


def _ratio(value: float, base: float) -> float:
    """`value / base`, or 0 if the base is negative or all but 0."""
    return value / base if value and base > 1e-9 else 0.0


def nearly_all(some: int, trials: int) -> bool:
    """Whether `some` trials are nearly all of `trials`."""
    return some >= _NEARLY_ALL * trials


def mostly_stands(falls: int, trials: int) -> bool:
    """Whether the median trial stays up. If not, retention and steadiness only measure a fall."""
    return 2 * falls < trials


def fragile_advice(link: str) -> str:
    """What to do about a link that ends nearly every trial."""
    return (
        f"Search for longer. If no search keeps {quoted(link)} off the ground, give the body a"
        f" stance that holds it up, and raise task.fitness.upright. {_may_touch_advice(link)}"
    )


def _may_touch_advice(link: str) -> str:
    return f"If {quoted(link)} may touch the ground, give that link `fragile: false`."


def _falls(inspections: Sequence[Inspection], context: AuditContext) -> Iterator[_Fault]:
    """A fault if too many trials end in a fall, with advice that suits when and how they do."""
    times, trials = [each.time for each in inspections if each.fell], len(inspections)
    if len(times) * standards.TRIALS <= standards.MOST_FALLS * trials:
        return
    time, link = float(np.median(times)), next(iter(context.fell_on), None)
    aloft = context.task.release(context.size)[0] > 0  # [0] is the height that it starts at
    falls = "comes down" if aloft else "falls"
    reason = f"it {falls} in {len(times)} of {trials} trials, typically after {time:.1f} s"
    if link is not None:
        reason += f", {'most often ' if len(context.fell_on) > 1 else ''}on the link {quoted(link)}"
    if aloft:
        yield _Fault("falls", reason, _FLYING_ADVICE)
    elif time > context.task.duration:
        advice = (
            f"Raise task.duration, which is only {context.task.duration:g} s, or search for longer."
        )
        yield _Fault("falls", reason, advice)
    elif link is not None and nearly_all(len(times), trials):
        yield _Fault("stance", reason, fragile_advice(link))
    else:
        advice = "Search for longer, or raise task.fitness.upright or task.duration."
        if link and link != context.trunk:
            advice += f" {_may_touch_advice(link)}"
        yield _Fault("falls", reason, advice)


def _disobedience(obedience: Obedience) -> Iterator[_Fault]:
    """A fault for each kind of command that it does not obey: a speed, a halt or a jump."""
    allowed, drift = obedience.allowances, obedience.drift
    if missed := [each for each in obedience.speeds if not each.is_within(allowed)]:
        yield _Fault("speeds", "; ".join(map(_missed_speed, missed)), _TEACHING_ADVICE)
    if any(each.asked == 0 for each in obedience.speeds if each not in missed):
        if drift is None:
            yield _Fault("drift", "it falls as it halts or stands", _TEACHING_ADVICE)
        elif drift > allowed.drift:
            reason = f"it drifts as it stands, by {_beyond(drift, allowed.drift)}"
            yield _Fault("drift", reason, _TEACHING_ADVICE)
    # How well a body can jump depends on its build, so only a feeble jump is a fault.
    if feeble := [each for each in obedience.jumps if not each.is_within(allowed.doubled())]:
        advice = f"{_TEACHING_ADVICE} If it never jumps, give its legs more max_torque or range."
        yield _Fault("jumps", f"asked to jump {'; '.join(map(_feeble_jump, feeble))}", advice)


def _missed_speed(each: HeldSpeed) -> str:
    fell = each.held is None or 2 * each.falls > each.trials
    outcome = f"falls in {each.falls} of {each.trials} trials" if fell else f"does {each.held:.2f}"
    return f"asked for {each.asked:.2f} m/s, it {outcome}"


def _feeble_jump(each: Jumps) -> str:
    """Say how a creature jumps at one speed, for the audit's verdict."""
    if 2 * each.falls > each.trials:
        outcome = f"falls in {each.falls} of {each.trials} trials"
    elif each.delay is None:
        outcome = "stays on the ground"
    else:
        outcome = f"rises {each.height:.2f} hip heights after {each.delay:.2f} s"
    return f"at {each.speed:.2f} m/s, it {outcome}"


def _headway(typical: Inspection, steadiness: float, context: AuditContext) -> Iterator[_Fault]:
    """The first way, if any, in which the gait fails to keep moving by its own power."""
    least, travel = standards.least_travel(context.size, context.duration), typical.travel
    late_on = max(typical.early_score, typical.late_score)
    if travel < least:
        yield _Fault("headway", _shortfall(travel, least, context.task), _headway_advice(context))
    elif context.limp_travel is not None and travel - context.limp_travel < least:
        yield _Fault(
            "coasting",
            f"it is carried along: it goes {travel:.2f} m, and limp it would go"
            f" {context.limp_travel:.2f} m",
            _CARRIED_ADVICE,
        )
    elif context.uneven_ground and late_on < _STUCK * typical.window_score:
        yield _Fault(
            "terrain",
            f"it gets stuck after {travel:.2f} m, where a fresh start gets no further either",
            "Raise task.duration, so that the search meets the worst ground; or ease the terrain.",
        )
    elif context.on_course and typical.late_score < _STUCK * typical.window_score:
        yield _Fault(
            "terrain",
            f"it gets stuck on the course after {travel:.2f} m",
            "Search for longer, or ease the course.",
        )
    elif steadiness < KEPT:
        weight = " or task.fitness.fade" if context.task.goes_one_way else ""
        yield _Fault(
            "fading",
            f"it fades: at the end it does {max(steadiness, 0):.0%} as well as at the start",
            f"Search for longer, or raise task.duration{weight}.",
        )
    elif typical.adrift > 0.5:  # the median of a flag: in most trials
        yield _Fault(
            "coasting",
            "it coasts: it pushes off, and never comes down again",
            "Give it something to push against: more world.gravity, or world.medium water.",
        )
    elif context.kept_when_held >= KEPT:
        yield _Fault(
            "coasting",
            "it coasts: with its motors held still after the start, it does"
            f" {context.kept_when_held:.0%} as well at the end",
            _CARRIED_ADVICE if context.limp_travel is not None else _ROLLING_ADVICE,
        )


def _shortfall(travel: float, least: float, task: Task) -> str:
    """Say that the creature goes the wrong way, or not far enough."""
    if travel < -least and task.goes_one_way:
        return (
            f"it goes the wrong way: {-travel:.2f} m towards {'-' if task.direction > 0 else '+'}x"
        )
    return f"it gets nowhere: {task.show_travel(travel)}, where the audit asks for {least:.3g} m"


def _headway_advice(context: AuditContext) -> str:
    """What to try for a creature that gets nowhere."""
    if context.task.type == "fly":
        return _FLYING_ADVICE
    advice = (
        "Search for longer. If no search moves it, strengthen its actuators or change its shape"
    )
    if not context.fragile:
        return f"{advice}."
    if context.task.feet_only:
        return f"{advice}; or let more than its feet touch the ground, with task.feet_only: false."
    return f"{advice}; or it may be sparing a `fragile` link, such as {quoted(context.fragile[0])}."


def _retention(retention: float, typical: Inspection, context: AuditContext) -> Iterator[_Fault]:
    """A fault if it does much worse here than in its selection, or much better."""
    least = standards.least_travel(context.size, context.duration)
    ever_moved = typical.travel >= least or context.baseline * context.duration >= least
    if context.fitness_retention is not None:
        of_what = "of its fitness under the physics that it was bred in"
    elif context.bred_for_score and context.baseline > 0 and ever_moved:
        of_what = "of the score that won it the selection"
        if context.measured_afresh:
            of_what = "of its score under the physics that it was bred in"
    else:
        return
    if retention < KEPT:
        yield _Fault(
            "retention",
            f"it keeps only {max(retention, 0):.0%} {of_what}",
            "Search for longer, with varied trials, or raise trials.rates.",
        )
    elif retention > standards.MOST_RETENTION and not typical.fell:
        yield _Fault(
            "step",
            f"it depends on the physics step: finer physics gives it {retention:.0%} {of_what}",
            "Raise trials.rates, so that the search sees the gait that the audit sees.",
        )


def _physics(sound: Sequence[Inspection], trials: int, context: AuditContext) -> Iterator[_Fault]:
    """A fault for each sign of unsound physics: blow-ups, gaps, sinking, overshoot and energy."""
    if len(sound) < trials:
        yield _Fault(
            "stability",
            f"the simulation blows up in {trials - len(sound)} of {trials} trials",
            "Lower the stiffest ks, make the lightest links heavier, or raise trials.rates.",
        )
    if not sound:
        return
    worst, scale = _summed_up(sound, np.max), standards.length_scale(context.size)
    crashes = _CRASHING_ADVICE if context.on_course else None
    if worst.joint_gap > (most := standards.MOST_JOINT_GAP * scale):
        yield _Fault(
            "joints",
            f"a joint opens by {_beyond(worst.joint_gap, most)}",
            "Even out the links' masses, lower max_torque, or raise trials.rates.",
        )
    if worst.sink > (most := standards.MOST_SINK * scale):
        yield _Fault(
            "ground",
            f"a link sinks into the ground by {_beyond(worst.sink, most)}",
            "Raise task.fitness.strain for softer landings, or raise trials.rates.",
        )
    if worst.overshoot > standards.MOST_OVERSHOOT:
        yield _Fault(
            "limits",
            f"a joint passes its limit by {worst.overshoot:.1f}°",
            crashes
            or "Keep each actuator's range well inside its joint's limits, or lower max_torque.",
        )
    if worst.energy_excess > 0:
        yield _Fault(
            "energy",
            f"it gains energy from nowhere: {worst.energy_excess:.2g} J too much in half a second",
            crashes or "Lower the stiffest ks, add some kd, or raise trials.rates.",
        )


def _beyond(length: float, allowed: float) -> str:
    """Both lengths in mm, with enough digits to tell them apart."""
    digits = 3 if length > 1.01 * allowed else 5
    return f"{length * 1000:.{digits}g} mm, where {allowed * 1000:.{digits}g} mm is allowed"
