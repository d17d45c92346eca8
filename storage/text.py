"""Reading text however it was saved."""

import codecs
import re
from pathlib import Path

from storage.errors import InputError
from storage.outputs import note_input

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, most_bytes: int) -> str:
    """The file's text with plain line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    note_input(path)
    try:
        if path.is_dir():
            raise InputError("this is a folder, not a file", file=path)
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except FileNotFoundError:
        raise InputError("no such file", file=path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", file=path) from None
    if len(raw) > most_bytes:
        raise InputError(f"the file is over the limit of {most_bytes / 1e6:g} MB", file=path)
    text = _decode(raw)
    if text is None or "\0" in text:
        raise InputError("this is not a text file; save it as UTF-8", file=path)
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _decode(raw: bytes) -> str | None:
    encodings = [encoding for mark, encoding in _MARKS if raw.startswith(mark)][:1]
    if not encodings and b"\0" in raw[:2]:  # UTF-16 without a mark
        encodings = ["utf-16-be" if raw[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


def unfenced(text: str) -> str:
    """The text without the ``` lines of a block copied from Markdown. Lines keep their numbers."""
    if opening := re.match(r"(\s*)```\w*", text):
        return opening[1] + text[opening.end() :].rstrip().removesuffix("```")
    return text
