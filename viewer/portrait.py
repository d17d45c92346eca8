"""Makes a creature's portrait: it runs one short trial, and picks the pose that shows it best.

It needs no pygame.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from evolution.champion import Champion
from evolution.evaluation import Changes, report_trials, typical_trial
from numerics.records import Floats
from viewer import theme
from viewer.clip import Clip
from viewer.drawing.texturing import paste
from viewer.figure import CreatureFigure, Pose, own_colour
from viewer.theme import Colour
from worlds.simulator import Simulator

_SECONDS = 2.5  # s of the trial that a portrait is picked from
_POSES = 40


class Stroke(NamedTuple):
    """Describes a capsule, which is a thick line with round ends. All is in m."""

    a: Floats
    b: Floats
    radius: float
    fill: Colour
    edge: Colour | None


def short_clip(
    champion: Champion, seconds: float, colour: Colour | None = None, typical: bool = False
) -> Clip:
    """Record the first `seconds` of a champion's first reported trial, or of its typical one.

    The typical one takes longer to find.
    """
    simulator, creature = Simulator(champion, "compiled"), champion.creature
    if typical:
        trial, _ = typical_trial(simulator, champion, seconds)
    else:
        trial = report_trials(simulator, champion.seed, Changes(duration=seconds)).only(0)
    return Clip(creature.name, colour or own_colour(creature), simulator, champion.values, trial)


def clearest_time(clip: Clip) -> float:
    """Find the time when the links hide each other least, after the run-up and before any fall."""
    end = 0.6 * clip.ends_at if clip.has_fallen(clip.ends_at) else clip.ends_at

    def openness(time: float) -> float:
        """Sum the roots of the distances from each link to its nearest neighbour."""
        middles = clip.pose(time).positions
        gaps = np.linalg.norm(middles - middles[:, None], axis=-1)
        return float(np.sqrt(np.sort(gaps, axis=1)[:, 1:2]).sum())

    return max(np.linspace(0.4 * end, end, _POSES).tolist(), key=openness)


class Portrait(NamedTuple):
    """Holds a creature in mid-stride."""

    figure: CreatureFigure
    pose: Pose
    colour: Colour

    @classmethod
    def of(cls, champion: Champion, colour: Colour | None = None) -> Self:
        """Run a short trial of a champion, and take the pose that shows its body best."""
        return cls.of_clip(short_clip(champion, _SECONDS, colour))

    @classmethod
    def of_clip(cls, clip: Clip) -> Self:
        """Portray a clip's creature at the time when its links hide each other least."""
        return cls(clip.figure, clip.pose(clearest_time(clip)), clip.colour)

    @property
    def bounds(self) -> Floats:
        """Return its lower left and upper right corners, m."""
        return self.figure.bounds(self.pose)

    def picture(self, longest: int) -> Image.Image:
        """Draw the pictures that its links wear, in an image of its `bounds`.

        Its longer side has `longest` pixels. It goes over the `strokes`, which omit those links.
        """
        (left, bottom), (right, top) = bounds = self.bounds
        scale = longest / np.ptp(bounds, axis=0).max()
        shape = math.ceil((top - bottom) * scale), math.ceil((right - left) * scale), 4
        pixels = np.zeros(shape, np.uint8)
        for piece in self.figure.pieces(self.colour):
            if piece.cutout:
                corners = [
                    self.figure.carry(self.pose, piece.link, k) for k in piece.cutout.corners
                ]
                places = np.subtract(corners, (left, top)) * (scale, -scale)
                paste(pixels, piece.cutout.mipmaps, places, (0, 0, shape[1], shape[0]))
        return Image.fromarray(pixels)

    def strokes(self) -> list[Stroke]:
        """Return the strokes to draw: its links from the back to the front, and then its eyes."""
        figure, pose, strokes = self.figure, self.pose, []
        for role, link, capsules, fill, edge, _ in figure.pieces(self.colour):
            for a, b, radius in capsules if role in ("link", "feather") else ():
                ends = figure.carry(pose, link, a), figure.carry(pose, link, b)
                strokes.append(Stroke(*ends, radius, fill, edge))
        for eye in figure.eyes:
            at = figure.carry(pose, eye.link, eye.at)
            strokes.append(Stroke(at, at, 1.3 * eye.radius, fill=theme.PAPER, edge=None))
            strokes.append(Stroke(at, at, 0.7 * eye.radius, fill=theme.INK, edge=None))
        return strokes
