"""The error that bad input raises, and the wording that goes with it."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

KeyPath = tuple[str | int, ...]
OVERRIDES = "overrides"
"""An error's `file` when a changed setting is at fault. The command line shows it as `--set`."""


class InputError(ValueError):
    """Something that the user gave is wrong. The message says where, what, and how to mend it."""

    def __init__(
        self,
        problem: str,
        *,
        file: str | Path | None = None,
        line: int | None = None,
        key: KeyPath = (),
    ) -> None:
        self.problem, self.file, self.line, self.key = problem, file, line, key
        parts = (file and str(file), line and f"line {line}", key and format_key(key))
        place = ", ".join(part for part in parts if isinstance(part, str) and part)
        super().__init__(printable(f"{place}: {problem}" if place else problem))

    def for_the_command_line(self) -> str:
        """The message as a command gives it, with its flag in the place of a Python argument."""
        if self.file != OVERRIDES:
            return str(self)
        return str(InputError(self.problem, file="--set", line=self.line, key=self.key))


class ArgumentError(InputError):
    """A function's argument is wrong. The command line names the flag that stands for it."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(problem, key=(name,))

    def __reduce__(self) -> tuple[object, ...]:
        return ArgumentError, (self.key[0], self.problem)

    def for_the_command_line(self) -> str:
        """The message with the argument's name as a flag: `--NAME PROBLEM`."""
        return printable(f"--{self.key[0]} {self.problem}")


class MissingPluginError(InputError):
    """A file is sound, and needs a plug-in that is not loaded."""


def format_key(key: KeyPath) -> str:
    """Spell a path as `--set` takes it: `links.0.mass`."""
    return ".".join(str(part) for part in key)


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot steer a terminal."""
    return "".join(ascii(c)[1:-1] if is_control(c) else c for c in text)


def is_control(character: str) -> bool:
    """Whether a character could steer a terminal, break a line or reorder the text."""
    bidirectional_override = "\u202a" <= character <= "\u202e" or "\u2066" <= character <= "\u2069"
    return bidirectional_override or unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")


def quoted(value: object, width: int = 60) -> str:
    """A value in quotes for a message, cut short after `width` characters."""
    text = str(value)
    return f"'{text}'" if len(text) <= width else f"'{text[:width]}…'"


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as "1 trial" or "2,000 trials"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(names: Sequence[str], limit: int = 10) -> str:
    """The first few names with commas between them, and how many more there are."""
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def first_line(error: BaseException) -> str:
    """An error's type, and the start of the first line of its message."""
    return f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}"


def suggest(wrong: object, valid: Iterable[str], limit: int = 40) -> str:
    """The nearest valid name, or the list of them, as the end of a message."""
    names = {name.casefold(): name for name in valid}
    if not names:
        return "there are none to choose from"
    if nearest := difflib.get_close_matches(str(wrong)[:100].casefold(), names, n=1):
        return f"did you mean '{names[nearest[0]]}'?"
    listed = ", ".join(list(names.values())[:limit])
    return f"choose from {listed}{', …' if len(names) > limit else ''}"


def missing_extra(what: str, extra: str) -> InputError:
    """The error that says `what` needs an extra, and how to install that."""
    return InputError(
        f"{what} needs the '{extra}' extra: in evogait's folder, run pip install \".[{extra}]\";"
        " or put the wheel's path in place of the dot"
    )
