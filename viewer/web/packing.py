"""Clips and scenes as the plain data that the page's script reads, in `script/clip.js`."""

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from creatures.geometry import Vector, link_mass
from evolution.analysis.measuring import measure_gait
from evolution.runs.champion import Champion
from numerics.records import Floats
from storage.errors import printable
from storage.writing import file_stem
from viewer.clip import Clip
from viewer.clockwork import Clockwork
from viewer.drawing.theme import css
from viewer.figure import Figure, outline_colour
from viewer.replay.programme import ReplayScene
from viewer.wiring import STRONG
from worlds.trace import Trace

Data = dict[str, Any]

_COARSEST = 4e-4  # m: the grid that places are rounded to; for a small body it is finer
_GRID_IN_A_BODY = 2500
_COMMAND_STEP = 0.02
_DIAL_STEP = 1 / 360  # of a turn
_GROUND_MARGIN = 12  # body lengths past where anyone goes
_GROUND_SAMPLES = 100, 60_000  # in a body length, and at most
_GROUND_PIECE = 2000  # samples that are computed at once


def packed(data: Data) -> str:
    """JSON, deflated and in base64: no text in it can end the element that holds it."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def scene_data(
    scene: ReplayScene, champions: Sequence[Champion] = (), seconds: float = np.inf
) -> Data:
    """Its first `seconds`. Each clip that has a champion offers that file for download."""
    first, duration = scene.actors[0], min(scene.duration, seconds)
    task = first.experiment.task
    clips = [_clip_data(clip, duration, scene.is_race) for clip in scene.actors]
    for data, clip, champion in zip(clips, scene.actors, champions, strict=False):
        data["file"] = {"name": f"{file_stem(clip.name)}.json", "text": champion.text()}
    about = [] if scene.is_race else [first.experiment.creature.description]
    if champions and not scene.is_race:
        about.append(f"Gait: {measure_gait(first.experiment, first.recorded)}")
    return {
        "title": printable(scene.title),
        "caption": printable(scene.caption),
        "about": [printable(" ".join(line.split())) for line in about if line],
        "duration": duration,
        "measure": {"name": task.measure, "unit": task.unit},
        "current": first.experiment.world.wind,
        "ground": _ground_data(scene.actors, duration),
        "clips": clips,
    }


def _series(values: Any, unit: float, order: int) -> Data:
    """Whole `unit`s, differenced `order` times: smooth motion leaves small numbers."""
    steps = np.rint(np.nan_to_num(values / unit).clip(-1e14, 1e14)).astype(np.int64)
    for _ in range(order):
        steps = np.diff(steps, prepend=0)
    return {"unit": unit, "order": order, "steps": steps.tolist()}


def _columns(table: Any, unit: float, order: int) -> list[Data]:
    return [_series(column, unit, order) for column in table.T]


def _grid(size: float) -> float:
    return min(_COARSEST, size / _GRID_IN_A_BODY)


def _clip_data(clip: Clip, duration: float, racing: bool) -> Data:
    trace, figure, grid = clip.recorded, clip.figure, _grid(clip.size)
    rows = np.arange(clip.row(duration) + 1)
    arms = np.hypot(*(figure.ends(figure.rest) - figure.centres[figure.owners, None]).T).max(axis=0)
    reach = [
        (arms + figure.widths)[figure.owners == link].max() for link in range(len(trace.links))
    ]
    turns = np.minimum(np.degrees(grid / np.array(reach)), 0.2).tolist()  # each moves a rim as much
    mishap = clip.mishap(duration)
    return {
        "name": printable(clip.name),
        "colour": css(clip.colour),
        "outline": css(outline_colour(clip.colour)),
        "size": clip.size,
        "rate": clip.rate,
        "framing": clip.framing._asdict(),
        "links": trace.links,
        "masses": list(map(link_mass, figure.creature.links)),
        **_figure_data(figure, clip),
        "x": _columns(trace.positions[rows, :, 0], grid, 2),
        "y": _columns(trace.positions[rows, :, 1], grid, 2),
        "angles": [_series(trace.angles[rows, link], turn, 2) for link, turn in enumerate(turns)],
        "contacts": _columns(trace.contacts[rows], 1, 1),
        "feet": clip.feet,
        "target": None if trace.target is None else _columns(trace.target[rows], grid, 2),
        "score": _series(clip.scores(rows), 1e-5, 2) if racing else None,
        "mishap": {"time": clip.ends_at, "words": mishap} if mishap else None,
        "brain": _brain_data(clip, rows),
    }


def _figure_data(figure: Figure, clip: Clip) -> Data:
    """Points are from their link's centre of mass, as drawn."""

    def local(link: int, point: Vector) -> list[float]:
        return (point - figure.centres[link]).round(7).tolist()

    def capsules(link: int, shapes: Any) -> list[list[float]]:
        return [[*local(link, a), *local(link, b), round(radius, 7)] for a, b, radius in shapes]

    return {
        "pieces": [
            {
                "role": piece.role,
                "link": piece.link,
                "capsules": capsules(piece.link, piece.capsules),
                "fill": css(piece.fill),
                "edge": piece.edge and css(piece.edge),
            }
            for piece in figure.pieces(clip.colour)
        ],
        "eyes": [eye._asdict() | {"at": local(eye.link, eye.at)} for eye in figure.eyes],
        "pistons": [
            piston._asdict() | {"ends": list(map(local, piston.links, piston.ends))}
            for piston in figure.pistons
        ],
    }


def _brain_data(clip: Clip, rows: np.ndarray) -> Data:
    trace, wiring = clip.recorded, clip.wiring
    brain = {
        "kind": clip.brain,
        "actuators": trace.actuators,
        "commands": _columns(trace.commands[rows].clip(-1, 1), _COMMAND_STEP, 1),
    }
    if clip.clockwork:
        return brain | _clockwork_data(clip.clockwork, trace, rows)
    if wiring is None:
        return brain
    wires = zip(
        wiring.sources.tolist(), wiring.sinks.tolist(), wiring.weights.tolist(), strict=True
    )
    return brain | {
        "rows": [row._asdict() for row in wiring.rows],
        "hidden": wiring.hidden,
        "wires": [
            [source, sink, weight > 0, abs(weight) > STRONG] for source, sink, weight in wires
        ],
        "states": _columns(np.hstack([trace.sensors, trace.nodes])[rows] > 0, 1, 1),
    }


def _clockwork_data(works: Clockwork, trace: Trace, rows: np.ndarray) -> Data:
    assert trace.observations is not None
    seen, hand = trace.observations[rows], np.unwrap(works.hand(trace.nodes[rows]), period=1)
    rings = [
        {
            "name": printable(ring.name),
            "colour": css(ring.colour),
            "phase": ring.phase,
            "stance": ring.stance,
            "down": _series(seen[:, ring.touches].any(axis=1), 1, 1) if ring.touches else None,
        }
        for ring in works.rings
    ]
    gauges = [
        gauge._asdict()
        | {"readings": _series(seen[:, gauge.column] * gauge.factor, 10.0**-gauge.digits, 1)}
        for gauge in works.gauges
    ]
    return {
        "clock": {"hertz": works.rate, "hand": _series(hand, _DIAL_STEP, 1), "rings": rings},
        "gauges": gauges,
        "lanes": [lane._asdict() for lane in works.lanes],
    }


def _ground_data(clips: Sequence[Clip], duration: float) -> Data | None:
    """The corners of the surface, from well behind the last creature to well past the first."""
    surface, size = clips[0].surface, max(clip.size for clip in clips)
    if surface is None:
        return None
    places = np.concatenate([clip.recorded.centre[: clip.row(duration) + 1, 0] for clip in clips])
    places = places[np.isfinite(places)]
    left, right = places.min() - _GROUND_MARGIN * size, places.max() + _GROUND_MARGIN * size
    count = min(round((right - left) / size * _GROUND_SAMPLES[0]), _GROUND_SAMPLES[1])
    x, grid = np.linspace(left, right, count), _grid(size)
    y = np.concatenate(
        [surface.height(part) for part in np.array_split(x, 1 + count // _GROUND_PIECE)]
    )
    corners = _corners(x, y, grid)
    return {"x": _series(x[corners], grid, 1), "y": _series(y[corners], grid, 1)}


def _corners(x: Floats, y: Floats, tolerance: float) -> list[int]:
    """Few points whose line stays within the tolerance of all (Ramer, Douglas and Peucker)."""
    kept, spans = [0], [(0, len(x) - 1)]
    while spans:
        first, last = spans.pop()
        ends, between = [first, last], slice(first, last + 1)
        gaps = np.abs(y[between] - np.interp(x[between], x[ends], y[ends]))
        if gaps.max() > tolerance:
            split = first + int(gaps.argmax())
            spans += [(split, last), (first, split)]
        else:
            kept.append(last)
    return kept
