"""Chooses the font for each character: matplotlib's DejaVu Sans, or else one of the system's."""

import contextlib
import functools
import itertools
import logging
import unicodedata
from pathlib import Path

import matplotlib
from matplotlib import font_manager

from storage.errors import quoted

log = logging.getLogger("evogait")
_SHIPPED = Path(matplotlib.get_data_path(), "fonts", "ttf")
_USUAL = {False: str(_SHIPPED / "DejaVuSans.ttf"), True: str(_SHIPPED / "DejaVuSans-Bold.ttf")}
_warned: set[str] = set()


def usual_font(bold: bool = False) -> str:
    """Return the path of DejaVu Sans, plain or bold."""
    return _USUAL[bold]


def font_runs(words: str, bold: bool = False) -> list[tuple[str, str]]:
    """Split text into pieces, each with the path of a font that can draw it.

    A character that no font has gets one warning.
    """
    usual = usual_font(bold)
    if words.isascii():
        return [(words, usual)]
    fonts = [_font_with(character, usual) for character in words]
    lacking = {each for each, font in zip(words, fonts, strict=True) if font is None} - _warned
    if lacking:
        _warned.update(lacking)
        log.warning(
            "No font on this system has %s, so pictures show boxes there; install one that has.",
            quoted("".join(sorted(lacking, key=words.index))),
        )
    pieces = itertools.groupby(zip(words, fonts, strict=True), lambda pair: pair[1] or usual)
    return [("".join(character for character, _ in piece), font) for font, piece in pieces]


def font_families(words: str) -> list[str]:
    """Return the font families that matplotlib needs for these words, in the order to try them."""
    paths = dict.fromkeys([usual_font(), *(font for _, font in font_runs(words))])
    for path in list(paths)[1:]:
        font_manager.fontManager.addfont(path)
    return [font_manager.get_font(path).family_name for path in paths]


@functools.cache
def _font_with(character: str, usual: str) -> str | None:
    """Find a font that has this character, trying the usual one first."""
    invisible = unicodedata.category(character) == "Cf"
    if invisible or ord(character) in _characters(usual):
        return usual
    return next((path for path in _system_fonts() if ord(character) in _characters(path)), None)


@functools.cache
def _system_fonts() -> list[str]:
    """List the system's fonts, with plain sans-serif faces first.

    A "last resort" font is left out, since it has a box for everything.
    """
    paths = {path: Path(path).name.lower() for path in font_manager.findSystemFonts()}
    real = (path for path, name in paths.items() if "lastresort" not in name)
    return sorted(real, key=lambda p: ("sans" not in paths[p], "regular" not in paths[p], p))


@functools.cache
def _characters(path: str) -> frozenset[int]:
    """Return the code points that a font can draw at any size."""
    with contextlib.suppress(OSError, RuntimeError):  # it is damaged, or holds only bitmaps
        font = font_manager.get_font(path)
        if font.scalable:
            return frozenset(font.get_charmap())
    return frozenset()
