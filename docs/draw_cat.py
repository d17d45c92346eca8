"""Draws configs/creatures/cat.png, the picture that the shipped cat wears.

python docs/draw_cat.py
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageDraw
from scipy import ndimage
from scipy.interpolate import CubicSpline

SIZE, FINE = (1100, 800), 2  # it is drawn FINE times as large, and scaled down
GINGER, RUST, CREAM, INK = "#f5a142", "#d8682b", "#fff4df", "#4b2c2a"
PINK, TEAL, GOLD, GREEN = "#f4909b", "#23a0ad", "#ffd23f", "#86c96a"
PEN = 5  # half the outline's width


def curve(points, closed=False):
    """A smooth curve through these rows."""
    rows = np.array([*points, points[0]] if closed else points, float)
    spline = CubicSpline(range(len(rows)), rows, bc_type="periodic" if closed else "natural")
    return FINE * spline(np.linspace(0, len(rows) - 1, 60 * len(rows)))


def blank():
    mask = Image.new("L", (FINE * SIZE[0], FINE * SIZE[1]))
    return mask, ImageDraw.Draw(mask)


def blob(*points):
    """The mask within a smooth loop."""
    mask, pen = blank()
    pen.polygon(curve(points, closed=True).ravel().tolist(), 255)
    return mask


def oval(x, y, across, up=None):
    mask, pen = blank()
    pen.ellipse(
        [FINE * v for v in (x - across, y - (up or across), x + across, y + (up or across))], 255
    )
    return mask


def stroke(*points):
    """The mask of a brush stroke through points of x, y and half its width."""
    mask, pen = blank()
    for x, y, radius in curve(points):
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
    return mask


def union(first, *others):
    return ImageChops.lighter(first, union(*others)) if others else first


def paint(picture, mask, colour, *marks):
    """Paint an outlined shape, with marks of (mask, colour) that keep within it."""
    outside = ndimage.distance_transform_edt(np.asarray(mask) == 0)
    picture.paste(INK, mask=Image.fromarray(outside < 2 * PEN * FINE))
    picture.paste(colour, mask=mask)
    for mark, ink in marks:
        picture.paste(ink, mask=ImageChops.darker(mark, mask))


def stripes(*ends):
    """Tabby stripes, each from a broad end to a point."""
    return union(
        *(stroke((x, y, 17), ((x + u) / 2 + 7, (y + v) / 2, 13), (u, v, 4)) for x, y, u, v in ends)
    ), RUST


def draw_body(picture):
    tail = stroke((300, 410, 30), (200, 370, 29), (150, 270, 31), (165, 170, 34), (135, 105, 32))
    rings = [(215, 415, 240, 350), (140, 350, 200, 310), (110, 255, 190, 258), (128, 180, 205, 195)]
    paint(picture, tail, GINGER, stripes(*rings), (oval(135, 90, 65, 55), CREAM))
    trunk = blob(
        (265, 440),
        (330, 345),
        (500, 338),
        (680, 338),
        (775, 430),
        (720, 540),
        (520, 560),
        (330, 540),
    )
    hind = stroke((360, 480, 62), (388, 580, 46), (350, 670, 31), (362, 745, 29), (392, 748, 27))
    fore = stroke((690, 480, 48), (672, 590, 38), (682, 690, 31), (690, 745, 29), (718, 748, 27))
    back = [(345, 335, 365, 440), (430, 325, 440, 455), (515, 325, 520, 440), (600, 325, 597, 450)]
    legs = [(325, 622, 385, 632), (625, 625, 685, 632), (632, 668, 685, 672)]
    socks = union(oval(370, 765, 75, 62), oval(700, 765, 75, 62))
    toes = [stroke((x, 752, 3.5), (x + 3, 776, 4)) for x in (378, 400, 704, 726)]
    marks = (
        stripes(*back, *legs),
        (union(socks, oval(530, 575, 105, 62), oval(790, 470, 62, 70)), CREAM),
    )
    paint(picture, union(trunk, hind, fore), GINGER, *marks, (union(*toes), INK))


def draw_head(picture):
    paint(picture, oval(850, 448, 17), GOLD, (stroke((850, 450, 4), (850, 466, 3)), INK))
    paint(picture, stroke((728, 352, 13), (785, 402, 13), (872, 416, 13)), TEAL)
    for ear, inner in (
        (
            [(705, 220), (700, 120), (716, 66), (765, 100), (815, 160)],
            [(730, 185), (730, 105), (785, 160)],
        ),
        (
            [(865, 155), (915, 98), (965, 70), (978, 125), (968, 225)],
            [(893, 160), (950, 108), (946, 188)],
        ),
    ):
        paint(picture, blob(*ear), GINGER, (blob(*inner), PINK))
    face = blob(
        (838, 132),
        (955, 175),
        (1003, 285),
        (950, 372),
        (840, 398),
        (725, 368),
        (675, 280),
        (722, 172),
    )
    brow = stripes((842, 120, 846, 205), (795, 122, 806, 182), (890, 124, 880, 184))
    cheeks = union(oval(742, 318, 29, 19), oval(958, 318, 26, 19))
    paint(picture, face, GINGER, brow, (oval(856, 345, 76, 56), CREAM), (cheeks, PINK))
    for x in (782, 918):
        picture.paste(INK, mask=oval(x, 260, 33, 38))
        picture.paste(GREEN, mask=oval(x, 261, 27, 32))
        picture.paste(INK, mask=oval(x + 4, 259, 20, 27))
        picture.paste("white", mask=union(oval(x + 12, 246, 9), oval(x - 4, 273, 4)))
    picture.paste("#e0566b", mask=blob((856, 300), (873, 304), (856, 322), (839, 304)))
    for side in (-1, 1):
        smile = stroke(
            (856, 322, 3.5),
            (856 + 10 * side, 343, 4),
            (856 + 28 * side, 347, 4),
            (856 + 42 * side, 333, 3),
        )
        picture.paste(INK, mask=smile)
    for rise in (-26, 0, 26):
        right = stroke(
            (965, 338 + rise / 3, 3), (1015, 332 + rise * 0.8, 3), (1058, 336 + rise * 1.3, 2)
        )
        picture.paste(INK, mask=right)


def in_crayon(picture):
    """Let the paper's grain show through in slanting strokes."""
    grain = np.random.default_rng(3).normal(size=(SIZE[1], SIZE[0] + SIZE[1]))
    grain = ndimage.gaussian_filter(grain, (14, 1.3))
    slanted = np.array([row[y // 2 :][: SIZE[0]] for y, row in enumerate(grain / grain.std())])
    pixels = np.asarray(picture, float)
    pixels[..., :3] += ((255, 246, 225) - pixels[..., :3]) * (0.09 * slanted).clip(0, 0.2)[
        ..., None
    ]
    return Image.fromarray(pixels.round().astype(np.uint8))


if __name__ == "__main__":
    cat = Image.new("RGBA", blank()[0].size)
    draw_body(cat)
    draw_head(cat)
    path = Path(__file__).parent.parent / "configs" / "creatures" / "cat.png"
    in_crayon(cat.reduce(FINE)).quantize(128, kmeans=2).save(path, optimize=True)
