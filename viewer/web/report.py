"""Gathers what a run's page says besides its champion: the audit, the curve and other gaits."""

import contextlib
import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from evolution.champion import Champion
from evolution.runs.ancestry import is_of_bodies
from evolution.runs.input_files import read_champion
from evolution.runs.outcomes import Run
from evolution.runs.reading import read_history, read_report
from evolution.runs.zoo import ZooMember, read_zoo
from evolution.search.staged import Generation
from storage.errors import InputError, printable
from storage.run_layout import HISTORY
from viewer import labels
from viewer.curves import fitness_columns, is_measured, stages
from viewer.portrait import short_clip
from viewer.replay.lineage import LineagePlaylist
from viewer.replay.playlist import Playlist, ReplayScene
from viewer.verdict import read_verdict
from viewer.web.assets import Assets
from viewer.web.packing import packed, scene_data
from viewer.web.series import Data
from worlds.audit import mostly_stands
from worlds.tasks.task import Task

log = logging.getLogger("evogait")
_CARD_SECONDS = 6.0  # of each generation, other gait and member of the zoo
_MOST_SHOWN = 36  # of a zoo
_MOST_POINTS = 1000  # of the curve


@dataclass(frozen=True)
class RunRecord:
    """Holds what is known of a run, from its folder or from memory."""

    history: Sequence[Generation]
    audit: dict[str, Any] | None  # as `evaluate --json` prints it
    finished: bool
    gaits: Sequence[tuple[str, Champion]]
    zoo: Sequence[tuple[str, Champion]]
    """Every file in zoo/, with those that the user has added."""
    members: Mapping[str, ZooMember] = field(default_factory=dict)
    """Those of them that the run's own table lists, by name."""

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        """Read the record of a run from its folder."""
        report = read_report(folder)
        history = read_history(folder) if (folder / HISTORY).exists() else []
        gaits, zoo = (list(_champions(folder, each)) for each in ("gait-*.json", "zoo/*.json"))
        finished = report.get("status") == "finished"
        members = {}
        with contextlib.suppress(InputError):  # the cards can do without the table
            members = {member.name: member for member in read_zoo(folder)}
        return cls(history, report.get("audit"), finished, gaits, zoo, members)

    @classmethod
    def of(cls, run: Run) -> Self:
        """Make the record of a run that is in memory."""
        gaits = [(f"gait-{number}", each) for number, each in enumerate(run.other_gaits, 2)]
        zoo = list(_champions(run.folder, "zoo/*.json")) if run.folder else []
        zoo = zoo or [(member.name, member.champion) for member in run.zoo]
        audit = run.audit.as_json() if run.audit else None
        return cls(run.history, audit, True, gaits, zoo, {each.name: each for each in run.zoo})


def _champions(folder: Path, pattern: str) -> Iterator[tuple[str, Champion]]:
    """Read each champion whose file matches, with its name. A damaged one gets a warning."""
    for path in sorted(folder.glob(pattern)):
        try:
            if not path.name.startswith("."):
                yield path.stem, read_champion(path)
        except InputError as error:
            log.warning("%s. The report leaves it out.", error)


def report_data(record: RunRecord, playlist: Playlist, room: int, assets: Assets) -> Data:
    """Describe a run, in `room` bytes of packed scenes and assets. The zoo is cut short first."""
    task = playlist.champions[0].task

    def fitting(scenes: Iterator[Data]) -> list[Data]:
        """Keep scenes until one is too large for the room that is left."""
        nonlocal room
        kept = []
        for scene in scenes:
            if (size := len(packed(scene))) > room - assets.size:
                break
            room -= size
            kept.append(scene)
        return kept

    of_bodies = is_of_bodies(list(record.members.values()))

    def zoo_card(name: str, champion: Champion) -> Data:
        """Use the run's own figures, unless the user has added or changed this file."""
        member = record.members.get(name)
        if member is None or member.champion.genome != champion.genome:
            return _measured_card(name, champion, assets)
        return _member_card(replace(member, champion=champion), of_bodies, assets)

    ranked = sorted(record.zoo, key=lambda member: 0 if of_bodies else -member[1].fitness)
    spread = np.linspace(0, len(ranked) - 1, min(len(ranked), _MOST_SHOWN)).round().astype(int)
    return {
        "finished": record.finished,
        "changed": bool(playlist.settings),
        "audit": _audit_data(record.audit, task),
        "curve": _curve_data(record.history),
        "emergence": fitting(_milestone_cards(playlist, assets)),
        "gaits": fitting(_measured_card(*gait, assets) for gait in record.gaits),
        "zoo": fitting(zoo_card(*ranked[at]) for at in spread),
        "zooSize": len(ranked),
        "ofBodies": isinstance(playlist, LineagePlaylist) or of_bodies,
    }


def _milestone_cards(playlist: Playlist, assets: Assets) -> Iterator[Data]:
    """Describe the generations or ancestors of the tour, each with its dot on the curve."""
    for number in list(playlist.tour())[:-1]:
        data = scene_data(playlist.measured_scene(number), assets, seconds=_CARD_SECONDS)
        generation, fitness = playlist.in_training(number)
        trained = fitness if is_measured(fitness) else None
        yield data | {"generation": generation, "trained": trained, "about": []}


def _measured_card(name: str, champion: Champion, assets: Assets) -> Data:
    """Describe the start of a champion's typical trial. Finding it runs all reported trials."""
    playlist = Playlist([(name, champion)], min(champion.task.duration, _CARD_SECONDS))
    return scene_data(playlist.scene(0), assets, [champion])


def _member_card(member: ZooMember, of_bodies: bool, assets: Assets) -> Data:
    """Describe the start of a member's first trial, with the figures and gait that were stored."""
    champion = member.champion
    clip = short_clip(champion, min(champion.task.duration, _CARD_SECONDS))
    clip.name, clip.name_gait = member.name, lambda: member.gait
    caption = champion.task.figures(champion.speed, champion.fitness, champion.score)
    caption += f", {labels.member_note(member)}" * of_bodies
    scene = ReplayScene([clip], member.name, caption, clip.trial.duration)
    return scene_data(scene, assets, [champion])


def _audit_data(stored: object, task: Task) -> Data | None:
    """Describe the card of a stored audit. None if there is none, or it is damaged."""
    if (verdict := read_verdict(stored)) is None:
        return None
    starts = len(verdict.trials)
    ratios = {
        "retention": (f"{verdict.retention:.0%}", "retention of its score"),
        "fading": (f"{verdict.steadiness:.0%}", "of its first pace at the end"),
    }
    if verdict.commands:  # its pace is whatever it is asked for
        del ratios["fading"]
    # If most trials fell, both ratios only measure the fall.
    meaningless = verdict.unchecked if mostly_stands(verdict.falls, starts) else ratios
    return {
        "passed": verdict.passed,
        "partial": bool(verdict.unchecked),
        "trials": f"{starts} unseen starts of {verdict.duration:g} s",
        **verdict.model_dump(include={"reasons", "advice", "notes"}),
        "figures": [
            (task.show(verdict.score), task.measure),
            *(tile for check, tile in ratios.items() if check not in meaningless),
            (f"{verdict.falls} of {starts}", "trials fell"),
        ],
    }


def _curve_data(history: Sequence[Generation]) -> Data | None:
    """Describe the fitness curve, thinned to `_MOST_POINTS`. None if there is no generation."""
    if not history:
        return None
    rows = np.linspace(0, len(history) - 1, min(len(history), _MOST_POINTS)).round().astype(int)
    best, median = (
        [None if math.isnan(value) else float(f"{value:.5g}") for value in column[rows]]
        for column in fitness_columns(history)
    )
    return {
        "generations": [history[row].generation for row in rows],
        "best": best,
        "median": median,
        "stages": [(printable(method), first, last) for method, first, last in stages(history)],
        "trials": sum(row.trials for row in history),
    }
