"""YAML to plain dicts, lists and strings, with line numbers.

Every scalar stays a string: only the schema knows whether `no` or `1e-3` is a name or a value.
No tag is ever acted on, so a file cannot run code.
"""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from storage import limits
from storage.errors import InputError, KeyPath, quoted

TOO_DEEP = f"nested deeper than the limit of {limits.NESTING}"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_PLAIN_TAGS = {
    f"tag:yaml.org,2002:{t}" for t in ("str", "int", "float", "bool", "null", "map", "seq")
}
# Word processors and web pages put these in place of spaces and quotes.
LOOKALIKES = str.maketrans(
    {"\xa0": " ", "\u202f": " ", "\u3000": " ", "\u200b": None, "\ufeff": None}
)
CURLY_QUOTED = re.compile(r"[“„‘](.*)[”“’]")


def fold(key: str) -> str:
    """The one spelling of a key or a choice: `Max-Torque` is `max_torque`."""
    return unicodedata.normalize("NFKC", key).strip().casefold().replace("-", "_").replace(" ", "_")


def parse_yaml(text: str, file: str | Path) -> tuple[Any, dict[KeyPath, int]]:
    """Parse YAML text. Returns the data, and the line of each value by its folded path."""
    text = _expand_tabs(text.translate(LOOKALIKES), file)
    try:
        reader = _Reader(yaml.parse(text, Loader=_LOADER), file)
        return reader.read(), reader.lines
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, file) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise InputError("holds a control character; remove it", file=file, line=line) from None
    except UnicodeError:
        raise InputError("holds a character that is not valid Unicode", file=file) from None


def _syntax_error(error: yaml.MarkedYAMLError, file: str | Path) -> InputError:
    """Turn one of PyYAML's errors into an `InputError` with its line."""
    problem = f"not valid YAML: {error.problem}"
    if "nesting depth" in problem:  # libyaml reads ahead, and may meet its own limit first
        problem = TOO_DEEP
    elif error.context and error.context_mark:
        problem += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    line = error.problem_mark.line + 1 if error.problem_mark else None
    return InputError(problem, file=file, line=line)


def _expand_tabs(text: str, file: str | Path) -> str:
    """Turn tabs into spaces.

    Tabs are fine anywhere, unless other lines indent with spaces and so make them ambiguous.
    """
    if "\t" not in text:
        return text
    lines = [line.rstrip() for line in text.split("\n")]
    content = [(n, line) for n, line in enumerate(lines, 1) if not line.lstrip().startswith("#")]
    tabbed = [n for n, line in content if re.match(r" *\t", line)]
    if tabbed and any(line.startswith(" ") for _, line in content):
        problem = "indented with a tab where other lines use spaces; use spaces throughout"
        raise InputError(problem, file=file, line=tabbed[0])
    return "\n".join(line.expandtabs(2) for line in lines)


class _Reader:
    """Builds the data from the parser's events, and notes each value's line as it goes."""

    def __init__(self, events: Iterator[Any], file: str | Path) -> None:
        self.events, self.file = events, file
        self.lines: dict[KeyPath, int] = {}
        self.anchors: dict[str, tuple[Any, int]] = {}  # the value, and how many values it holds
        self.values = 0

    def read(self) -> Any:
        """Read the file's data. Refuses a second document that is not empty."""
        data = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                found = self._value(event, ())
                if data is not None and found is not None:
                    raise self._error(event, (), "a second document starts here; remove the '---'")
                data = data if found is None else found
        return data

    def _error(self, event: Any, path: KeyPath, problem: str) -> InputError:
        return InputError(problem, file=self.file, line=_line(event), key=path)

    def _count(self, event: Any, values: int) -> None:
        """Count more values as read, and refuse a file that has too many."""
        self.values += values
        if self.values > limits.YAML_VALUES:
            problem = f"over the limit of {limits.YAML_VALUES:,} values, with aliases expanded"
            raise self._error(event, (), problem)

    def _value(self, event: Any, path: KeyPath) -> Any:
        """Read the scalar, list, mapping or alias that begins with this event."""
        self.lines.setdefault(path, _line(event))
        if len(path) > limits.NESTING:
            raise self._error(event, (), TOO_DEEP)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                problem = f"the alias *{event.anchor} has no complete anchor before it"
                raise self._error(event, path, problem)
            value, size = self.anchors[event.anchor]
            self._count(event, size)
            return value
        if event.tag not in (None, "!", *_PLAIN_TAGS):
            raise self._error(event, path, f"the tag {quoted(event.tag)} is not allowed")
        before = self.values
        self._count(event, 1)
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            items = enumerate(self._until(yaml.SequenceEndEvent))
            value = [self._value(item, (*path, index)) for index, item in items]
        else:
            value = self._mapping(path)
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before
        return value

    def _until(self, end: type) -> Iterator[Any]:
        """Yield the parser's next events up to one of the type `end`, which is consumed."""
        while not isinstance(event := next(self.events), end):
            yield event

    def _mapping(self, path: KeyPath) -> dict[str, Any]:
        """Read the rest of a mapping, with its `<<` merges."""
        mapping: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        previous = ""
        for event in self._until(yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error(event, path, "a key must be a plain word")
            key = _scalar(event) or event.value
            inner = (*path, fold(key))
            if key in mapping:
                problem = f"given twice, first on line {self.lines[inner]}; keep one"
                raise self._error(event, inner, problem)
            self.lines[inner] = _line(event)
            value = self._value(next(self.events), inner)
            # YAML reads `{mass: 0,5}` as a mass of 0, and a key 5 with no value.
            if value is None and key.isdecimal() and isinstance(mapping.get(previous), str):
                problem = decimal_comma(f"{mapping[previous]},{key}")
                raise self._error(event, (*path, previous), problem)
            if key == "<<":
                sources = value if isinstance(value, list) else [value]
                if not all(isinstance(source, dict) for source in sources):
                    raise self._error(event, inner, "only mappings can be merged")
                for source in sources:
                    merged = source | merged
            else:
                mapping[key], previous = value, key
        return merged | mapping


def _line(event: Any) -> int:
    """The line on which a parser's event starts, counted from 1."""
    return event.start_mark.line + 1


def _scalar(event: yaml.ScalarEvent) -> str | None:
    """A scalar's text, without any curly quotes. None for a null that is not in quotes."""
    if event.style:
        return event.value
    if curly := CURLY_QUOTED.fullmatch(event.value):
        return curly[1]
    return None if event.value in _NULLS else event.value


def decimal_comma(text: str) -> str:
    """The message for a number that was written with a comma."""
    return (
        f"{quoted(text)} has a comma; write decimals with a point, as in 0.5,"
        " and thousands with no separator"
    )
