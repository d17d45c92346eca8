"""Checking that a study's runs are still those of its plan, so that they may be pooled."""

import contextlib
from collections import defaultdict
from pathlib import Path

from evolution.champion import Champion
from evolution.config import Config, without_bounds
from evolution.runs.checkpoint import Damaged, read_checkpoint
from evolution.search.schedule import Schedule
from evolution.studies.plan import Plan, differences
from evolution.studies.study_folder import run_folder, stored_champion
from storage.errors import InputError, some_of
from storage.run_layout import CHECKPOINTS, EXTENSION
from worlds.experiment import Experiment

_EXTENDED = "was extended by `resume`"


def require_alike(study: Path, plan: Plan) -> None:
    """Raise `InputError`, naming the runs, if any was made otherwise than the plan says."""
    unlike = defaultdict(list)
    for replicate in sorted(plan.replicates()):
        run = run_folder(study, replicate)
        if reason := _why_unlike(run, plan.config_of(replicate)):
            unlike[reason].append(run.relative_to(study).as_posix())
    if unlike:
        listed = "; ".join(f"{some_of(runs)}: it {reason}" for reason, runs in unlike.items())
        advice = "Move such a run's folder away, and the study will make that run again"
        raise InputError(f"unlike runs cannot be pooled ({listed}). {advice}", file=study)


def _why_unlike(run: Path, config: Config) -> str | None:
    """How a run differs from the one that this config makes. None if it does not, or is absent."""
    if (run / EXTENSION).exists():
        return _EXTENDED
    if reason := _why_state_differs(run, config):
        return reason
    champion = stored_champion(run)
    return _why_champion_differs(champion, config) if champion else None


def _why_state_differs(run: Path, config: Config) -> str | None:
    """How the settings or the bounds in a run's newest whole checkpoint differ from this config."""
    for name in CHECKPOINTS:
        with contextlib.suppress(Damaged):
            state, planned = read_checkpoint(run / name).state, Schedule.of(config.search)
            schedule = state.schedule
            clock_was_reset = state.seconds > schedule.elapsed  # as an extension does
            if clock_was_reset or (schedule.caps, schedule.time) != (planned.caps, planned.time):
                return _EXTENDED
            return _other_setting(without_bounds(state.config), without_bounds(config))
    return None


def _why_champion_differs(champion: Champion, config: Config) -> str | None:
    """How the code or the settings that made a champion differ from this config's."""
    for label, now in (config.plugins or {}).items():
        then = (champion.plugins or {}).get(label, now)
        if then.checksum and then.checksum != now.checksum:
            return f"was made with other code of the {label}"
    if champion.search is None:  # only the best so far, which has shorter trials
        return None
    if len(champion.search.stages) > len(config.search.stages):
        return _EXTENDED
    if champion.seed != config.search.seed:
        return "has the champion of another seed"
    body_evolves = config.search.budget is not None
    return None if body_evolves else _other_setting(champion.bare(), config.bare())


def _other_setting(first: Experiment, second: Experiment) -> str | None:
    """Name the first setting that differs, if any does."""
    one, other = (each.replace(plugins=None).plain() for each in (first, second))
    key = next(differences(one, other), None)
    return f"has another {'.'.join(key)}" if key else None
