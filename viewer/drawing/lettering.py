"""Measures text and renders it as pictures. Sizes are in pixels."""

import functools

import pygame

from storage.errors import printable
from viewer.drawing.fonts import font_runs, usual_font

_SMALLEST = 3  # below this, text is a smudge, and SDL refuses what has no width


@functools.cache
def _font(path: str, pixels: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(path, max(pixels, 1))


@functools.lru_cache(2048)
def text_width(words: str, pixels: int, bold: bool) -> int:
    """Measure the width of a line of text, in all the fonts that it needs."""
    return sum(_font(path, pixels).size(piece)[0] for piece, path in font_runs(words, bold))


@functools.lru_cache(1024)
def shortened(words: str, pixels: int, bold: bool, room: int) -> str:
    """Return the words, cut with an ellipsis if they are wider than `room`."""
    words = printable(words)
    if text_width(words, pixels, bold) <= room:
        return words
    words = words[:300]
    while words and text_width(words + "…", pixels, bold) > room:
        words = words[:-1]
    return words.rstrip() + "…"


@functools.lru_cache(1024)
def lettering(words: str, pixels: int, bold: bool, colour: tuple[int, ...]) -> pygame.Surface:
    """Render one line of text on a transparent surface, with all its fonts on one baseline."""
    usual = _font(usual_font(bold), pixels)
    size = text_width(words, pixels, bold), usual.size(words)[1]
    if pixels < _SMALLEST or not all(size):
        return pygame.Surface(size, pygame.SRCALPHA)
    # In the canvas's own byte order, it is blended several times as fast.
    line = pygame.image.frombytes(bytes(4 * size[0] * size[1]), size, "RGBA")
    left = 0
    for piece, path in font_runs(words, bold):
        font = _font(path, pixels)
        if width := font.size(piece)[0]:
            at = left, usual.get_ascent() - font.get_ascent()
            line.blit(font.render(piece, True, colour), at, special_flags=pygame.BLEND_RGBA_MAX)
            left += width
    return line
