"""Writing files whole or not at all."""

import contextlib
import json
import os
import re
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import yaml

from storage.errors import InputError
from storage.yaml_reader import CURLY_QUOTED

# Windows cannot rename a file while a reader, such as a virus scanner, has it open.
_RENAME_PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 2, 4) if sys.platform == "win32" else ()  # s
_DATA_URL = re.compile(r"data:image/[a-z]+;base64,[A-Za-z0-9+/=]+")


class WriteError(InputError):
    """A file could not be written. What it held before is intact."""


@contextlib.contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of `path` only once it is complete and on disk.

    A symbolic link keeps pointing at the file, and the file keeps its permissions. A pipe or a
    device cannot be replaced, so it gets the bytes as they come.
    """
    with (
        naming_write_errors(path),
        _opened_stream(path) if is_stream(path) else _replacing(path) as file,
    ):
        yield file


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a device, or a file that the shell has opened for the program."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)) or named_descriptor(path) is not None


def named_descriptor(path: Path) -> int | None:
    """The file descriptor that a name such as /dev/stdout or /dev/fd/3 stands for."""
    if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
        return int(path.name)
    return named_descriptor(path.parent / path.readlink()) if path.is_symlink() else None


def _opened_stream(path: Path) -> IO[bytes]:
    """Open a pipe, a device or a named descriptor for writing.

    A descriptor is shared, not opened again, which would empty a file that `>>` adds to.
    """
    descriptor = named_descriptor(path)
    return path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb")


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a temporary file beside `path`, and rename it to `path` once it is on the disk."""
    target = Path(os.path.realpath(path))
    with partial_beside(target) as partial:
        with partial.open("wb") as file:
            with contextlib.suppress(OSError):  # it may be new, or on a disk without permissions
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        move(partial, target)


@contextlib.contextmanager
def partial_beside(path: Path) -> Iterator[Path]:
    """Yield an unused name in the same folder, and then remove whatever is left under it."""
    partial = path.parent / f".{path.name[:50]}.{secrets.token_hex(4)}.partial"
    try:
        yield partial
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def is_partial(path: Path) -> bool:
    """Whether this is a file that a write was still filling when its process died."""
    return bool(re.fullmatch(r"\.(checkpoint|.*\.[0-9a-f]{8})\.partial", path.name))


def move(source: Path, target: Path) -> None:
    """Rename a file, over any that has the new name, in a way that outlasts a power cut."""
    for pause in _RENAME_PAUSES:
        with contextlib.suppress(PermissionError):
            source.replace(target)
            break
        time.sleep(pause)
    else:
        source.replace(target)
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    """Put a folder's list of names on disk. Windows and some network disks cannot."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_error(path: Path, error: OSError) -> WriteError:
    """The `WriteError` that says why the system could not write this file."""
    no_folder = isinstance(error, FileNotFoundError)
    cause = "its folder does not exist" if no_folder else error.strerror or str(error)
    return WriteError(f"cannot be written: {cause}", file=path)


@contextlib.contextmanager
def naming_write_errors(path: Path) -> Iterator[None]:
    """Turn any `OSError` within this block into a `WriteError` about this file."""
    try:
        yield
    except OSError as error:
        raise write_error(path, error) from None


def write_text(path: Path, text: str) -> None:
    """Write a UTF-8 file, whole or not at all."""
    with atomic_file(path) as file:
        file.write(text.encode())


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        """Always indent a list under its key, which PyYAML does not."""
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        """Always True, so that a repeated value is written out, and never as a YAML alias."""
        return True

    def represent_list(self, data: Any) -> yaml.SequenceNode:
        """Write each list or mapping within a list on one line."""
        node = super().represent_list(data)
        for item in node.value:
            if isinstance(item, yaml.CollectionNode):
                item.flow_style = True
        return node

    def represent_dict(self, data: Any) -> yaml.MappingNode:
        """Write a mapping with a line for each key, unless it is within a list."""
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=False)

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Write a string, in double quotes if it begins and ends with curly ones."""
        style = '"' if CURLY_QUOTED.fullmatch(data) else None  # or the reader would strip them
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    def represent_float(self, data: float) -> yaml.ScalarNode:
        """Write 2.0 as 2, unless it is huge or a negative zero."""
        whole = data.is_integer() and abs(data) < 1e15 and str(data) != "-0.0"
        return self.represent_int(int(data)) if whole else super().represent_float(data)


_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(dict, _Dumper.represent_dict)
_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(float, _Dumper.represent_float)


def yaml_text(data: dict[str, Any]) -> str:
    """YAML as a person would write it: a line for each item of a list. No value is rounded."""
    pictures: dict[str, str] = {}

    def shortened(value: Any) -> Any:
        """The value with a stand-in for each picture, which PyYAML would be slow to write."""
        if isinstance(value, dict):
            return {key: shortened(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(shortened, value))
        if isinstance(value, str) and _DATA_URL.fullmatch(value):
            pictures[stand_in := f"picture{secrets.token_hex(16)}"] = value
            return stand_in
        return value

    text = yaml.dump(
        shortened(data),
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=999,
    )
    for stand_in, url in pictures.items():
        text = text.replace(stand_in, f'"{url}"')
    return text


def json_text(data: Any, indent: str = "") -> str:
    """JSON with a line for each key, and for each item of a list of objects."""
    inner = indent + "  "
    if isinstance(data, dict) and data:
        rows = [f"{inner}{_compact(key)}: {json_text(value, inner)}" for key, value in data.items()]
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if isinstance(data, list) and data and isinstance(data[0], dict):
        return "[\n" + ",\n".join(inner + _compact(item) for item in data) + f"\n{indent}]"
    return _compact(data)


def _compact(data: Any) -> str:
    """JSON on one line. NaN and infinity raise `ValueError`."""
    return json.dumps(data, ensure_ascii=False, allow_nan=False)


def file_stem(name: str) -> str:
    """A name as one harmless part of a path, on any system."""
    stem = re.sub(r'[\s<>:"/\\|?*$`\'&;!#%(){}\[\]~]+', "-", name).strip(".-")[:40].rstrip(".")
    reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem, re.IGNORECASE)
    return f"_{stem}" if reserved or not stem else stem


def csv_text(name: str) -> str:
    """A name that a spreadsheet shows as text, and never runs as a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@", "\t", "\r")) else name
