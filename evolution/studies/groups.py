"""Gathering runs that differ only in their seeds, and naming what sets each group apart."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from evolution.config import Config, with_seed, without_bounds
from evolution.runs.input_files import Source
from evolution.runs.outcomes import Run
from evolution.runs.reading import read_history, stored_config
from evolution.search.staged import Generation
from evolution.studies.figures import STORED, champion_figures
from evolution.studies.likeness import require_alike
from evolution.studies.plan import Plan, Replicate, differences, short_keys, value_text
from evolution.studies.study_folder import is_finished, read_plan, run_folder, stored_champion
from storage.errors import InputError
from storage.run_layout import is_study

_FEWEST_RUNS = 4  # fewer are clear enough with a line each
_MOST_KEYS = 3  # in a name


class Member(NamedTuple):
    """One run of a group."""

    history: Sequence[Generation]
    figure: float | None  # of its champion; None until the run has finished


class Group(NamedTuple):
    """Runs that differ only in their seeds."""

    settings: dict[str, str]  # those that set it apart, by their short keys
    members: list[Member]


class Grouping(NamedTuple):
    """Groups of runs, and the figure by which to compare their champions."""

    groups: list[Group]
    measure: str
    curve: str  # what the curves of their histories show: "fitness" or "score"


def usual_measure(configs: Sequence[Config]) -> str:
    """The figure by which to compare these configs' champions.

    It is the fitness, unless they weigh its terms differently, which puts it on other scales. Then
    it is the score.
    """
    alike = all(config.task.fitness == configs[0].task.fitness for config in configs)
    return "fitness" if alike else "score"


def grouped(runs: Mapping[str, Source | Run]) -> Grouping | None:
    """The groups of one study's folder, or of named runs. None if each run deserves a line."""
    places = {name: run if isinstance(run, Run) else Path(run) for name, run in runs.items()}
    first = next(iter(places.values()))
    if len(places) == 1 and isinstance(first, Path) and is_study(first):
        return _groups_of_stored_study(first)
    return _group_runs(places)


def _groups_of_stored_study(study: Path) -> Grouping:
    """A study's runs that have finished so far, by condition."""
    plan, figures = read_plan(study), {}
    require_alike(study, plan)
    for replicate in plan.replicates():
        folder = run_folder(study, replicate)
        if is_finished(folder, audit=False) and (champion := stored_champion(folder)):
            figures[replicate] = (
                getattr(champion, plan.measure)
                if plan.measure in STORED
                else champion_figures(champion, plan.measure, "compiled").get(plan.measure)
            )
    if not figures:
        raise InputError("this study has no finished run yet, so nothing to plot", file=study)
    return study_groups(study, plan, figures)


def study_groups(study: Path, plan: Plan, figures: Mapping[Replicate, float | None]) -> Grouping:
    """These runs of a study by condition, each with its champion's figure."""
    groups = [
        Group(dict(zip(short_keys(plan.keys), condition.values, strict=True)), [])
        for condition in plan.conditions
    ]
    for replicate, figure in figures.items():
        history = read_history(run_folder(study, replicate))
        groups[replicate.condition - 1].members.append(Member(history, figure))
    curve = usual_measure([condition.config for condition in plan.conditions])
    if plan.measure in ("fitness", "score"):  # the only ones that a history has
        curve = plan.measure
    return Grouping([group for group in groups if group.members], plan.measure, curve)


def _group_runs(runs: Mapping[str, Path | Run]) -> Grouping | None:
    """Named runs, by their settings. None if they are few, or no two differ only in their seeds."""
    if len(runs) < _FEWEST_RUNS:
        return None
    configs = dict(zip(runs, _configs(list(runs.values())), strict=True))
    names: dict[str, list[str]] = {}  # of the runs, by their settings
    for name, config in configs.items():
        plain = with_seed(config, 0).replace(description=None).plain()
        plain.pop("plugins", None)  # a note on the settings, and not one of them
        names.setdefault(json.dumps(plain), []).append(name)
    if all(len({configs[name].search.seed for name in each}) == 1 for each in names.values()):
        return None
    settings = _what_differs(list(map(json.loads, names)))
    measure = usual_measure(list(configs.values()))
    groups = [
        Group(
            {"like": each[0]} if settings is None else settings[index],
            [_member(runs[name], measure) for name in each],
        )
        for index, each in enumerate(names.values())
    ]
    return Grouping(groups, measure, measure)


def _configs(runs: Sequence[Path | Run]) -> list[Config]:
    """The settings that the runs began with.

    A `Run` knows only the generations that it got, which differ among the seeds of a timed
    search. So if there is one among the runs, the bounds are left out of all.
    """
    configs = [
        run.champion.config() if isinstance(run, Run) else stored_config(run) for run in runs
    ]
    bounds_unknown = any(isinstance(run, Run) for run in runs)
    return list(map(without_bounds, configs)) if bounds_unknown else configs


def _what_differs(configs: Sequence[Any]) -> list[dict[str, str]] | None:
    """Each config's values for the keys that differ. None if those are too many to name."""
    paths = list(dict.fromkeys(key for each in configs for key in differences(configs[0], each)))
    keys = short_keys([".".join(path) for path in paths])
    values = [tuple(_value_at(config, path) for path in paths) for config in configs]
    if len(paths) > _MOST_KEYS or len(set(values)) < len(configs):
        return None
    return [dict(zip(keys, each, strict=True)) for each in values]


def _value_at(data: Any, path: Sequence[str]) -> str:
    """The value under a key of a config's plain data, as text for a label."""
    try:
        for part in path:
            data = data[int(part) if isinstance(data, list) else part]
    except LookupError:
        return "none"
    if list(path) == ["search", "stages"]:
        return "+".join(stage["method"] for stage in data)
    return value_text(data)


def _member(run: Path | Run, measure: str) -> Member:
    """A run's history, and its champion's `measure` if it has finished."""
    if isinstance(run, Run):
        return Member(run.history, getattr(run.champion, measure))
    if not (history := read_history(run)):
        raise InputError("this run has no generation yet, so nothing to plot", file=run)
    finished = is_finished(run, audit=False)
    return Member(history, getattr(stored_champion(run), measure) if finished else None)
