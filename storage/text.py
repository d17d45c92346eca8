"""Reading text however it was saved."""

import contextlib
import re
from pathlib import Path

import chardet

from storage.errors import InputError
from storage.outputs import note_input

_ENCODINGS = (
    "ascii",  # without it, chardet loads its statistical models for the plainest of files
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be", "cp1252"),
)
_END_OF_FILE = "\x1a"  # that some Windows tools add
PICTURE_ENDINGS = (
    *(".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff"),
    *(".heic", ".heif", ".avif", ".svg", ".pdf"),  # not read, but their refusal says what is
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
    if path.suffix.lower() in PICTURE_ENDINGS:
        raise InputError("this is a picture; `evogait edit` makes a creature of one", file=path)
    if len(raw) > most_bytes:
        raise InputError(f"the file is over the limit of {most_bytes / 1e6:g} MB", file=path)
    content = raw.rstrip(_END_OF_FILE.encode())
    encoding = chardet.detect(content, max_bytes=most_bytes, include_encodings=_ENCODINGS)[
        "encoding"
    ]
    with contextlib.suppress(UnicodeError):
        if encoding and "\0" not in (text := raw.decode(encoding)):
            return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff").rstrip(_END_OF_FILE))
    raise InputError("this is not a text file; save it as UTF-8", file=path)


def unfenced(text: str) -> str:
    """The text without the ``` lines of a block copied from Markdown. Lines keep their numbers."""
    if opening := re.match(r"(\s*)```\w*", text):
        return opening[1] + text[opening.end() :].rstrip().removesuffix("```")
    return text
