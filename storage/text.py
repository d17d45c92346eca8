"""Reading text however it was saved."""

import json
import re
from pathlib import Path

from storage.errors import InputError
from storage.outputs import note_input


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
    unicode = json.detect_encoding(raw)  # tells UTF-8, 16 and 32 apart, for any text
    # Users' stored files in Windows-1252 must keep opening.
    for encoding in [unicode, "cp1252"] if unicode.startswith("utf-8") else [unicode]:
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
