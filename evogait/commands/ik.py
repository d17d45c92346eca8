"""`evogait ik`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from evogait.commands import options
from evogait.commands.output import say
from storage.errors import InputError, quoted

if TYPE_CHECKING:
    from kinematics.inverse_kinematics import InverseKinematics, Solution

log = logging.getLogger("evogait")
_RATE = "[JOINT=]VALUE"


def ik(
    robot: Annotated[
        str, Argument(metavar="ROBOT", help="A URDF, skeleton or creature, or a shipped name.")
    ],
    tips: Annotated[
        list[str], Option("--tip", metavar="LINK", help="The link to place. Repeat for several.")
    ],
    targets: Annotated[
        Path, Option(metavar="POSES.csv", help="x,y,z and/or qw,qx,qy,qz; t makes a path.")
    ],
    out: Annotated[Path, Option(metavar="SOLUTIONS.csv", help="Joint values, in rad or m.")],
    base: Annotated[
        str | None, Option(metavar="LINK", help="Targets are in its frame. Default: the root.")
    ] = None,
    solver: Annotated[str, Option(metavar="NAME", help="hybrid, jacobian or hgsa.")] = "hybrid",
    position_tolerance: Annotated[float, Option(metavar="METRES")] = 1e-3,
    angle_tolerance: Annotated[float, Option(metavar="RADIANS")] = 1e-2,
    time: Annotated[
        float | None, Option(metavar="SECONDS", help="The most to spend on each target.")
    ] = None,
    start: Annotated[
        str | None, Option(metavar="A,B,...", help="Joint values to start from, in rad or m.")
    ] = None,
    max_velocity: Annotated[
        list[str] | None, Option(metavar=_RATE, help="On a path, in place of the file's limits.")
    ] = None,
    max_acceleration: Annotated[
        list[str] | None, Option(metavar=_RATE, help="On a path, in rad/s² or m/s².")
    ] = None,
    without: Annotated[
        list[str] | None, Option(metavar="PART", help="Switch off a part of HGSA.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Of the random restarts.")] = 0,
    workers: options.Workers = None,
) -> None:
    """Find the joint values that put links at their targets. Exit 1 if any is unsolved."""
    from kinematics.inverse_kinematics import InverseKinematics
    from kinematics.pose_files import read_targets, write_solutions
    from storage.outputs import check_table

    chain = InverseKinematics(
        robot,
        tips,
        base,
        solver=solver,
        position_tolerance=position_tolerance,
        angle_tolerance=angle_tolerance,
        time=time,
        seed=seed,
        without=without or (),
    )
    goals, times, lines = read_targets(targets, tips)
    check_table(out)
    first = None if start is None else [_number(word, "--start") for word in start.split(",")]
    if times is not None:
        answers = chain.solve_path(
            times,
            goals,
            first,
            max_velocity=_rates(max_velocity, chain.joints, "--max-velocity"),
            max_acceleration=_rates(max_acceleration, chain.joints, "--max-acceleration"),
        )
    elif max_velocity or max_acceleration:
        raise InputError("velocity and acceleration limits need a 't' column", file=targets)
    else:
        answers = chain.solve_batch(goals, first, workers=workers)
    write_solutions(out, chain.joints, answers.values, answers.solved)
    say(f"Solved {answers.solved.sum():,} of {len(lines):,} targets. Wrote {out}.")
    if not answers.solved.all():
        _report_unsolved(answers, targets, lines, _likely_cause(chain, on_path=times is not None))
        raise Exit(1)


def _number(text: str, flag: str) -> float:
    """Read a finite number that was given to `flag`. Raises `InputError` if it is none."""
    from storage.schema import Invalid, parse_number

    try:
        return parse_number(text)
    except Invalid as error:
        raise InputError(f"{flag} {quoted(text)}: {error}") from None


def _rates(given: list[str] | None, joints: tuple[str, ...], flag: str) -> dict[str, float]:
    """Each joint's limit, from a flag's `VALUE` for all joints and its `JOINT=VALUE` for one."""
    general, named = {}, {}
    for setting in given or ():
        joint, _, value = setting.rpartition("=")
        if joint:
            named[joint.strip()] = _number(value, flag)
        else:
            general = dict.fromkeys(joints, _number(value, flag))
    return general | named


def _likely_cause(chain: "InverseKinematics", on_path: bool) -> str:
    """The likeliest reason for a target to be unsolved, in words."""
    limits = zip(chain.joints, chain.limits, strict=True)
    if frozen := [quoted(joint) for joint, (lower, upper) in limits if lower == upper]:
        return f"{', '.join(frozen)} cannot move"
    return "out of reach, or too fast for the joints" if on_path else "it may be out of reach"


def _report_unsolved(answers: "Solution", file: Path, lines: list[int], cause: str) -> None:
    """Warn of the first unsolved target, with its line in the file and how near it came."""
    first = int(answers.solved.argmin())
    log.warning(
        "%s, line %d is the first unsolved target: %s. Its row holds the nearest pose found,"
        " %.3g m%s away.",
        file,
        lines[first],
        cause,
        answers.position_error[first],
        f" and {answers.angle_error[first]:.3g} rad" if answers.angle_error[first] else "",
    )
