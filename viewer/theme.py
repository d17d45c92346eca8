"""The look: every colour, size and shape that views and figures share.

The page gets each name in capitals too: a colour as a CSS variable, and all else as a constant,
and a plain number as both.
Sizes are in canvas units, which are the page's pixels, unless a comment gives another unit.
"""

import math
from typing import NamedTuple

from PIL import ImageColor


class Colour(NamedTuple):
    """Holds a colour's levels, each from 0 to 1."""

    red: float
    green: float
    blue: float
    opacity: float = 1.0


def rgb(name: str) -> Colour:
    """Read an opaque colour from its CSS name, or a code such as "#e8714a"."""
    return Colour(*(level / 255 for level in ImageColor.getrgb(name)[:3]))


def fade(colour: Colour, opacity: float) -> Colour:
    """Return the colour with its opacity multiplied by this one."""
    return Colour(*colour[:3], colour.opacity * opacity)


def css(colour: Colour) -> str:
    """Write a colour as a code such as "#e8714a", with two more digits if it is see-through."""
    levels = colour if colour.opacity < 1 else colour[:3]
    return "#" + bytes(round(255 * level) for level in levels).hex()


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """Blend this share of `second` into `first`."""
    return Colour(*(a + (b - a) * share for a, b in zip(first, second, strict=True)))


# Colours. A pair is the top and the bottom of a gradient.
INK, MUTED, FAINT = rgb("#22303c"), rgb("#5f6e7b"), rgb("#aab5be")
PAPER, WELL, RULE = rgb("#ffffff"), rgb("#f1f4f6"), rgb("#dde3e8")
ACCENT, WARM, ALERT, GOOD = rgb("#12889b"), rgb("#e8714a"), rgb("#c8383d"), rgb("#2b7d46")
LIT, STEEL = rgb("#f2b233"), rgb("#b9c3cb")  # sensors, and pistons
SKY, WATER = (rgb("#d5e9f7"), rgb("#fdfbf4")), (rgb("#dcf1f5"), rgb("#a5d2e2"))
HIGH_SKY = rgb("#a9d2f0"), rgb("#e9f4f8")  # behind a flyer, where clouds must show
HILLS = rgb("#e4eef0"), rgb("#d9e8e4")  # far, and near
GROUND, GROUND_BAND, GROUND_LINE = rgb("#eadfc8"), rgb("#e3d6bb"), rgb("#7d6d55")
GROUND_INK, BLUE_INK = mix(GROUND_LINE, INK, 0.3), mix(ACCENT, INK, 0.6)  # of distance marks
PIT = rgb("#b3a284"), rgb("#6e604b")  # a gap's far wall
HURDLE, HURDLE_STRIPE = rgb("#d2493f"), rgb("#fffaf0")
HURDLE_EDGE = mix(HURDLE, INK, 0.6)
_SERIES = ("#e8714a", "#1f97a9", "#6673cc", "#e2a72e", "#5ba35a", "#b060a6", "#6b7f90", "#a5744e")
_COATS = ("#e9ab32", "#e8714a", "#dd5a66", "#2ba3ad", "#6f7fd6", "#62ad5c", "#c569b0")
COATS = tuple(map(rgb, _COATS))  # of creatures that name no colour
WARM_COATS = 3  # the first few stand out in water

# Text and panels
SMALL, BODY, LARGE = 12, 14, 22  # sizes of text
MARGIN = 18
HEADER = 72  # at the top of a scene, which the creatures leave free
FOOTFALL_SECONDS = 4.0
PLOTTED_STRIDES = 4  # in the plot of a rhythm's motors
RINGS_DEPTH, RING_STEP, RING_WIDTH = 0.78, 0.2, 0.62  # all and one, of the radius; of its step
SPEED_SECONDS = 0.25, 1.0  # over which "speed now" is measured: at the start, and later

# The camera
CAMERA_LAG = 0.4  # s
MOST_ZOOM_OUT = 2.8  # to show a whole field of racers
SPARE_BELOW = 0.36  # of the height that the creature does not need, the ground takes this share
INTO_A_GAP = 0.3  # body lengths that it looks down after what falls in
LONGEST_FRAME = 0.1  # s: after a stall, go on from where it was

# The scenery
MARK_GAP = 110  # between distance marks, at least
SURFACE_WIDTH, TICK_WIDTH = 2, 1.2  # of the ground's line, and of the ticks under it
SHORT_TICK, LONG_TICK = 5, 12
FLAG_SQUARE, FLAG_SQUARES = 9, (6, 4)  # of the finish's flag: the side of one; across and down
PIT_SHADES, PIT_DARKENING = 12, 1.5  # a gap darkens in so many steps, over so many of its widths
HURDLE_STRIPES = (0.2, 0.4), (0.6, 0.8)  # from and to, in shares of its height
SPECK_RADII = 1.6, 2.8  # in water
TALLEST_VIEW = 480  # beyond which hills grow no more
# Each range of hills has its speeds across and down as shares of the ground's, its height and
# its swing as shares of the view's height, and its waves: amplitude, frequency and phase.
HILL_RANGES = (
    (0.06, 0.008, 0.19, 0.045, ((1, 3.1, 0), (0.45, 7.3, 1))),
    (0.16, 0.02, 0.09, 0.03, ((1, 4.1, 4), (0.45, 7.3, 2))),
)
CLOUD_LAYERS = (0.12, 1.3, 0.45), (0.35, 2.2, 0.8)  # parallax, cell in body lengths, opacity
CLOUD_PUFFS = (  # a cloud's capsules, in cells: from x, to x, y and radius
    (-0.2, 0.2, 0, 0.045),
    (-0.1, -0.1, 0.035, 0.07),
    (0.02, 0.02, 0.06, 0.095),
    (0.13, 0.13, 0.025, 0.06),
)
CLOUD_COVER, LEAST_CLOUD_CELL = 0.62, 40  # the share of cells with a cloud; smaller ones have none

# A creature, and its marks
OUTLINE_SHARE, OUTLINE_BOUNDS = 0.6, (1.4, 3.4)  # of its thinnest radius. The fill hides half.
PIN_OUTLINE = 0.4  # of that width
PISTON_ROD, PISTON_BARREL, PISTON_PIN, PISTON_BRACKET = 0.27, 0.6, 0.35, 0.4  # of its width
PUPIL, PUPIL_SHIFT, GLINT = 0.55, 0.36, 0.17  # of an eye's radius
GLINT_AT = 0.12, 0.2  # from the pupil, right and up, likewise
TRAIL_SECONDS, TRAIL_SHADES, TRAIL_OPACITY = 3.0, 6, 0.75
TARGET_HALO, TARGET_RING, TARGET_DOT = 15, 9, 3.6  # radii
SHADOW_DEPTH, SHADOW_OPACITY = 9, 0.14
SHADOW_HALVED = 0.25  # body lengths over the ground, at which its opacity is half that
TOUCH_SIZE, TOUCH_BOUNDS = 0.035, (5, 13)  # half a contact mark: in body lengths; least and most
TOUCH_FLATNESS = 0.3  # its height over its width
TOUCH_TOLERANCE = 0.004  # body lengths by which a link's further touches may be beyond its nearest
GRASP = 22  # around a creature or the target, within which a press takes hold of it
WATCHED_GAP = 3  # by which the stretch that a ground sensor watches is drawn short at each end


def series(index: int) -> Colour:
    """Pick the colour of a creature or a curve among several."""
    lap, place = divmod(index, len(_SERIES))
    return mix(rgb(_SERIES[place]), INK, 0.25 * (lap % 3))


def round_step(at_least: float) -> float:
    """Return the smallest of 1, 2 or 5 times a power of ten that is `at_least` or more."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(power * each for each in (1, 2, 5, 10) if power * each >= at_least * (1 - 1e-9))
