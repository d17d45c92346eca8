"""A file's data, together with where each value came from."""

import copy
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from storage import limits
from storage.errors import OVERRIDES, InputError, KeyPath, quoted
from storage.text import read_text, unfenced
from storage.yaml_reader import TOO_DEEP, fold, parse_yaml

Default = Callable[[KeyPath], Any]


@dataclass
class Document:
    """A file's data, with the line of each value and the keys that `--set` has changed."""

    data: Any
    file: Path | None = None
    find_lines: Callable[[], dict[KeyPath, int]] = dict
    overridden: set[KeyPath] = field(default_factory=set)

    @cached_property
    def lines(self) -> dict[KeyPath, int]:
        """The line of each value. In JSON, finding them takes far longer than reading the data."""
        return self.find_lines()

    def error(self, key: KeyPath, problem: str) -> InputError:
        """An error that points at the line of `key`, or of the nearest thing that holds it."""
        if self.was_set(key):
            return InputError(problem, file=OVERRIDES, key=key)
        line = next((self.lines[each] for each in _prefixes(key) if each in self.lines), None)
        return InputError(problem, file=self.file, line=line, key=key)

    def was_set(self, key: KeyPath) -> bool:
        """Whether the value of `key` comes from `--set`, and not from the file."""
        return any(prefix in self.overridden for prefix in _prefixes(key))

    def get(self, key: str) -> Any:
        """A top-level value, whatever the letter case of its key."""
        return self.data.get(_spelling(self.data, key))

    def put(self, key: str, value: Any) -> None:
        """Set a top-level value, under whichever spelling of its key the file has."""
        self.data[_spelling(self.data, key)] = value

    def override(self, settings: Iterable[str], default: Default = lambda _: None) -> None:
        """Apply `a.b=VALUE` settings. A list's item is chosen by its number or by its name.

        `default` gives the value of a key that the file leaves out, which may be such a list.
        """
        for setting in settings:
            dotted, equals, text = setting.partition("=")
            if not equals or not all(part.strip() for part in dotted.split(".")):
                problem = f"{quoted(setting)} should look like world.gravity=1.6"
                raise InputError(problem, file=OVERRIDES)
            value, _ = parse_yaml(text, OVERRIDES)
            self.data = copy.deepcopy(self.data)
            self._assign([part.strip() for part in dotted.split(".")], value, default)

    def _assign(self, parts: list[str], value: Any, default: Default) -> None:
        """Set the value under a key's parts, and make any section or list on the way to it."""
        holder: Any = self.data
        path: KeyPath = ()
        for depth, part in enumerate(parts, 1):
            slot = _slot(holder, part, path)
            path = (*path, fold(slot) if isinstance(slot, str) else slot)
            present = holder.get(slot) if isinstance(holder, dict) else holder[slot]
            if depth == len(parts):
                holder[slot] = value
                self.overridden.add(path)
            elif present is None and isinstance(items := default(path), list):  # a list left out
                holder[slot] = items
                self.overridden.add(path)
            elif not isinstance(present, dict | list):  # nothing, or a word short for a section
                holder[slot] = {} if present is None else {_key_of_word(path): present}
                self.overridden.add(path)
            else:
                holder[slot] = copy.copy(present)  # an alias shares its value with others
            holder = holder[slot]


def _prefixes(key: KeyPath) -> list[KeyPath]:
    """A key in its folded spelling, and then the keys of all that hold it, from the inside out."""
    folded = tuple(fold(part) if isinstance(part, str) else part for part in key)
    return [folded[:length] for length in range(len(folded), 0, -1)]


def _key_of_word(path: KeyPath) -> str:
    """The key that a bare word stands for here: `controller: san` is `controller: {type: san}`."""
    if path[-1] == "skin":
        return "image"
    if "stages" not in path:
        return "type"
    return "method" if isinstance(path[-1], int) else "measure"


def _spelling(mapping: dict[str, Any], key: str) -> str:
    """How a mapping spells a key, whatever its case and word breaks. If it has none, the key."""
    return next((present for present in mapping if fold(str(present)) == fold(key)), key)


def _slot(holder: dict[str, Any] | list[Any], part: str, path: KeyPath) -> Any:
    """The key or the index that one part of a `--set` key stands for in its holder."""
    if isinstance(holder, dict):
        return _spelling(holder, part)
    if part.isdecimal() and len(part) < 10 and int(part) < len(holder):  # `int` refuses huge text
        return int(part)
    for index, item in enumerate(holder):
        labels = [item]
        if isinstance(item, dict):
            labels = [item.get(_spelling(item, key)) for key in ("name", "joint", "method")]
        if part in labels:
            return index
    problem = f"no item {quoted(part)}; give its name, or a number below {len(holder)}"
    raise InputError(problem, file=OVERRIDES, key=path)


def read_document(path: Path) -> Document:
    """Read a YAML file, or a JSON file where the name says so."""
    if path.suffix.lower() == ".json":
        document = _read_json(path)
    else:
        data, lines = parse_yaml(unfenced(read_text(path, limits.YAML_BYTES)), path)
        document = Document(data, path, lines.copy)
    if document.data is None:
        raise InputError("the file is empty", file=path)
    if not isinstance(document.data, dict):
        raise InputError("expected lines of the form 'key: value'", file=path, line=1)
    return document


def _read_json(path: Path) -> Document:
    """Read a JSON file with its line numbers. Refuses repeated keys and deep nesting."""
    text = unfenced(read_text(path, limits.JSON_BYTES))
    if not text.strip():
        return Document(None, path)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            if key in mapping:
                parse_yaml(text, path)  # says the same, with the line
                raise InputError(f"the key {quoted(key)} is given twice", file=path)
            mapping[key] = value
        return mapping

    try:
        data = json.loads(text, object_pairs_hook=without_repeats, parse_int=_integer)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {_cause(error)}", file=path, line=error.lineno) from None
    except RecursionError:
        data = None
    else:
        if not _too_deep(data):
            return Document(data, path, partial(_json_lines, text, path))
    raise InputError(TOO_DEEP, file=path)


def _cause(error: json.JSONDecodeError) -> str:
    """Why JSON is not valid, in plainer words than the parser's for the usual mistakes."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if not after:
        return "the file ends too soon"
    if after.startswith(("//", "/*", "#")):
        return "it cannot hold comments"
    if before.endswith(",") and after.startswith(("]", "}")):
        return "remove the trailing comma after the last item"
    return error.msg


def _integer(text: str) -> int | float:
    """Read a JSON integer. One of 100 characters or more becomes a float."""
    return int(text) if len(text) < 100 else float(text)  # `int` refuses thousands of digits


def _too_deep(data: Any) -> bool:
    """Whether lists and dicts are nested beyond the limit. It goes level by level."""
    level = [data]
    for _ in range(limits.NESTING + 1):
        holders = [item for item in level if isinstance(item, dict | list)]
        level = [v for h in holders for v in (h.values() if isinstance(h, dict) else h)]
    return bool(level)


def _json_lines(text: str, path: Path) -> dict[KeyPath, int]:
    """The line of each value, found by reading the JSON as YAML. Empty if that cannot be done."""
    if len(text) > limits.YAML_BYTES:
        return {}
    try:
        return parse_yaml(text, path)[1]  # the lines, without the data
    except InputError:
        return {}
