"""Writing files whole or not at all."""

import contextlib
import json
import os
import re
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import yaml

from storage.errors import InputError
from storage.yaml_reader import CURLY_QUOTED


class WriteError(InputError):
    """A file could not be written. What it held before is intact."""


@contextlib.contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of `path` only once it is complete and on disk."""
    partial = path.parent / f".{path.name[:100]}.{secrets.token_hex(4)}.partial"
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise write_error(path, error) from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def write_error(path: Path, error: OSError) -> WriteError:
    no_folder = isinstance(error, FileNotFoundError)
    cause = "its folder does not exist" if no_folder else error.strerror or str(error)
    return WriteError(f"cannot be written: {cause}", file=path)


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as file:
        file.write(text.encode())


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_list(self, data: Any) -> yaml.SequenceNode:
        node = super().represent_list(data)
        for item in node.value:
            if isinstance(item, yaml.CollectionNode):
                item.flow_style = True
        return node

    def represent_dict(self, data: Any) -> yaml.MappingNode:
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=False)

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = '"' if CURLY_QUOTED.fullmatch(data) else None  # or the reader would strip them
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    def represent_float(self, data: float) -> yaml.ScalarNode:
        whole = data.is_integer() and abs(data) < 1e15 and str(data) != "-0.0"
        return self.represent_int(int(data)) if whole else super().represent_float(data)


_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(dict, _Dumper.represent_dict)
_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(float, _Dumper.represent_float)


def yaml_text(data: dict[str, Any]) -> str:
    """YAML as a person would write it: a line for each item of a list. No value is rounded."""
    return yaml.dump(
        data,
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=999,
    )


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
    return json.dumps(data, ensure_ascii=False, allow_nan=False)


def file_stem(name: str) -> str:
    """A name as one harmless part of a path, on any system."""
    stem = re.sub(r'[\s<>:"/\\|?*$`\'&;!#%(){}\[\]~]+', "-", name).strip(".-")[:40].rstrip(".")
    reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem, re.IGNORECASE)
    return f"_{stem}" if reserved or not stem else stem


def csv_text(name: str) -> str:
    """A name that a spreadsheet shows as text, and never runs as a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@", "\t", "\r")) else name
