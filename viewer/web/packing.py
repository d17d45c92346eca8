"""Turns clips and scenes into the plain data that the page's `script/clip.js` reads."""

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from creatures.geometry import Vector, link_mass
from creatures.parts import GroundSensor
from evolution.champion import Champion
from storage.errors import printable
from storage.writing import file_stem
from viewer import labels
from viewer.clip import Clip
from viewer.figure import CreatureFigure, outline_colour
from viewer.network_diagram import STRONG
from viewer.replay.playlist import ReplayScene
from viewer.rhythm_diagram import GROUND_TITLE, Gauge, RhythmDiagram
from viewer.skinning.cutouts import Cutout
from viewer.theme import css
from viewer.web.assets import Assets
from viewer.web.ground import ground_data
from viewer.web.live import live_data
from viewer.web.series import Data, columns, grid_step, series
from worlds.trace import Trace

_WHEN_MEASURED = " (in the trial shown, once it is under way)"
_SKIN_BYTES = 120_000  # for all of a creature's pictures
_COMMAND_STEP = 0.02
_DIAL_STEP = 1 / 360  # of a turn


def packed(data: Data | str) -> str:
    """Write data as deflated JSON in base64, so that no text in it can end its element.

    Its bytes and arrays follow the JSON. An array is stored plane by plane, with the first byte of
    each number first, since the planes of floats' exponents then deflate well.
    """
    attached = bytearray()

    def attach(value: bytes | np.ndarray) -> Data:
        array = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else value.ravel()
        start = len(attached)
        attached.extend(array.view(np.uint8).reshape(-1, array.itemsize).T.tobytes())
        return {"bytesAt": [start, len(attached), array.itemsize]}

    text = json.dumps(data, separators=(",", ":"), allow_nan=False, default=attach)
    return base64.b64encode(zlib.compress(f"{text}\n".encode() + attached, 9)).decode()


def scene_data(
    scene: ReplayScene,
    assets: Assets,
    champions: Sequence[Champion] = (),
    seconds: float = np.inf,
) -> Data:
    """Describe a scene's first `seconds`. A clip with a champion offers its file for download."""
    first, duration = scene.clips[0], min(scene.duration, seconds)
    task = first.experiment.task
    clips = [_clip_data(clip, duration, scene.is_race, assets) for clip in scene.clips]
    for data, clip, champion in zip(clips, scene.clips, champions, strict=False):
        data["file"] = {"name": f"{file_stem(clip.name)}.json", "text": champion.text()}
    about = [] if scene.is_race else [first.experiment.creature.description]
    if champions and not scene.is_race:
        about.append(f"Gait: {first.gait}" + _WHEN_MEASURED * bool(first.gait.stride_rate))
    measure, unit = labels.race_measure(task)
    return {
        "title": printable(scene.title),
        "caption": printable(scene.caption),
        "about": [printable(" ".join(line.split())) for line in about if line],
        "duration": duration,
        "measure": {"name": measure, "unit": unit, "way": task.direction or 1},
        "changes": printable(scene.changes),
        "current": first.experiment.world.wind,
        "ground": ground_data(scene.clips, duration),
        "clips": clips,
    }


def _clip_data(clip: Clip, duration: float, racing: bool, assets: Assets) -> Data:
    """Describe a clip's first `duration` seconds: its shapes, poses, contacts and signals."""
    trace, figure, grid = clip.recorded, clip.figure, grid_step(clip.size)
    rows = np.arange(clip.row(duration) + 1)
    arms = np.hypot(*(figure.ends(figure.rest) - figure.centres[figure.owners, None]).T).max(axis=0)
    reach = [
        (arms + figure.widths)[figure.owners == link].max() for link in range(len(trace.links))
    ]
    # Each link's angle is rounded to the turn that moves its farthest point by `grid`, or to 0.2°.
    turns = np.minimum(np.degrees(grid / np.array(reach)), 0.2).tolist()
    mishap, flight = clip.mishap(duration), clip.gait.flight
    return {
        "name": printable(clip.name),
        "colour": css(clip.colour),
        "outline": css(outline_colour(clip.colour)),
        "size": clip.size,
        "rate": clip.rate,
        "framing": clip.framing._asdict(),
        "links": trace.links,
        "masses": list(map(link_mass, figure.creature.links)),
        **_figure_data(figure, clip, assets),
        "x": columns(trace.positions[rows, :, 0], grid, order=2),
        "y": columns(trace.positions[rows, :, 1], grid, order=2),
        "angles": [series(trace.angles[rows, link], turn, 2) for link, turn in enumerate(turns)],
        "contacts": columns(trace.contacts[rows], unit=1, order=1),
        "feet": clip.feet,
        "inTheAir": "" if flight is None else f"{flight:.0%} of the time in the air",
        "flies": clip.flies,
        "hasFootfalls": clip.has_footfalls,
        "watches": _watches_data(clip, rows),
        "target": None if trace.target is None else columns(trace.target[rows], grid, order=2),
        "score": series(clip.scores(rows), unit=1e-5, order=2) if racing else None,
        "asked": series(trace._tallies["asked_speed"][rows], 1e-3, 1) | _tap("asked_speed", [0])
        if clip.is_commanded
        else None,
        "mishap": {"time": clip.ends_at, "words": mishap} if mishap else None,
        "brain": _brain_data(clip, rows),
        "live": live_data(clip, duration, assets),
    }


def _figure_data(figure: CreatureFigure, clip: Clip, assets: Assets) -> Data:
    """Describe a creature's shapes. Points are from their link's centre of mass, as drawn."""

    def local(link: int, point: Vector) -> list[float]:
        return (point - figure.centres[link]).round(7).tolist()

    def capsules(link: int, shapes: Any) -> list[list[float]]:
        return [[*local(link, a), *local(link, b), round(radius, 7)] for a, b, radius in shapes]

    def points(link: int, drawn: Any) -> list[list[float]]:
        return [local(link, point) for point in drawn]

    def picture(link: int, cutout: Cutout) -> Data:
        number = assets.picture_number(cutout.image, _SKIN_BYTES // len(figure.cutouts))
        return {"number": number, "corners": points(link, cutout.corners)}

    return {
        "capsules": [capsules(link, shapes) for link, shapes in enumerate(figure.capsules)],
        "rims": [[link, points(link, cutout.rim)] for link, cutout in figure.cutouts.items()],
        "pieces": [
            {
                "role": piece.role,
                "link": piece.link,
                "capsules": capsules(piece.link, piece.capsules),
                "fill": css(piece.fill),
                "edge": piece.edge and css(piece.edge),
                "picture": piece.cutout and picture(piece.link, piece.cutout),
            }
            for piece in figure.pieces(clip.colour)
        ],
        "eyes": [eye._asdict() | {"at": local(eye.link, eye.at)} for eye in figure.eyes],
        "pistons": [
            piston._asdict() | {"ends": list(map(local, piston.links, piston.ends))}
            for piston in figure.pistons
        ],
    }


def _tap(table: str, indices: list[int], factor: float = 1.0, offset: float = 0.0) -> Data:
    """Tell the page how to extend a series as it simulates: offset + factor × Σ table[indices]."""
    return {"tap": {"table": table, "indices": indices, "factor": factor, "offset": offset}}


def _signals(table: str, values: Any, unit: float) -> list[Data]:
    """Make a series of each column of `values`, which goes on live from that entry of `table`."""
    return [each | _tap(table, [index]) for index, each in enumerate(columns(values, unit, 1))]


def _watches_data(clip: Clip, rows: np.ndarray) -> list[Data]:
    """Describe each ground sensor: its link, the stretch that it watches, and when it is on."""
    creature = clip.experiment.creature
    return [
        {
            "link": creature.link_index(sensor.link),
            "ahead": sensor.ahead,
            "on": series(clip.recorded.sensors[rows, index] > 0, 1, 1) | _tap("inputs", [index]),
        }
        for index, sensor in enumerate(creature.sensors)
        if isinstance(sensor, GroundSensor)
    ]


def _brain_data(clip: Clip, rows: np.ndarray) -> Data:
    """Describe a controller's commands, and its network or its rhythm if it has one."""
    trace, network = clip.recorded, clip.network_diagram
    brain: Data = {
        "kind": clip.controller_name,
        "actuators": trace.actuators,
        "commands": _signals("commands", trace.commands[rows].clip(-1, 1), _COMMAND_STEP),
    }
    if clip.rhythm_diagram:
        rhythm = _rhythm_data(clip.rhythm_diagram, trace, rows)
        return brain | {"rhythm": rhythm | {"note": clip.clock_note}}
    if network is None:
        return brain
    wires = zip(
        network.sources.tolist(), network.sinks.tolist(), network.weights.tolist(), strict=True
    )
    brain["network"] = {
        "rows": [row._asdict() for row in network.rows],
        "hidden": network.hidden,
        "wires": [
            [source, sink, weight > 0, abs(weight) > STRONG] for source, sink, weight in wires
        ],
        "states": _signals("inputs", trace.sensors[rows] > 0, 1)
        + _signals("memory", trace.nodes[rows] > 0, 1),
    }
    return brain


def _rhythm_data(diagram: RhythmDiagram, trace: Trace, rows: np.ndarray) -> Data:
    """Describe a rhythm's dial, gauges and plots over these rows of the trace."""
    assert trace.observations is not None
    seen, hand = trace.observations[rows], np.unwrap(diagram.hand(trace.nodes[rows]), period=1)
    sensors = trace.sensors.shape[1]  # among the inputs, the observations follow these

    def down(touches: list[int]) -> Data:
        """Make the series of whether a leg is on the ground, from its touch observations."""
        inputs = [sensors + column for column in touches]
        return series(seen[:, touches].any(axis=1), 1, 1) | _tap("inputs", inputs)

    rings = [
        {
            "name": printable(ring.name),
            "colour": css(ring.colour),
            "phase": ring.phase,
            "stance": ring.stance,
            "down": down(ring.touches) if ring.touches else None,
        }
        for ring in diagram.rings
    ]

    def gauge_data(gauge: Gauge) -> Data:
        readings = series(seen[:, gauge.column] * gauge.factor, 10.0**-gauge.digits, 1)
        tap = _tap("inputs", [sensors + gauge.column], gauge.factor)
        return gauge._asdict() | {"readings": readings | tap}

    turning = series(hand, _DIAL_STEP, 1) | _tap("memory", [0], offset=-diagram.top)
    return {
        "clock": {"hertz": diagram.rate, "hand": turning, "rings": rings},
        "gauges": list(map(gauge_data, diagram.gauges)),
        "ground": {"title": GROUND_TITLE, "gauges": list(map(gauge_data, diagram.ground_gauges))},
        "plots": [plot._asdict() for plot in diagram.plots],
    }
