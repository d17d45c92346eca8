"""Checking a document against its schema, and wording pydantic's complaint as one clear message."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, get_args, get_origin

from pydantic import ValidationError

from storage.documents import Document
from storage.errors import KeyPath, MissingPluginError, format_key, suggest
from storage.registry import HOW_TO_LOAD, plugins
from storage.schema import (
    Invalid,
    S,
    Section,
    Unregistered,
    described,
    fields_by_key,
    fields_within,
)
from storage.yaml_reader import fold


def validate(schema: type[S], document: Document) -> S:
    """Check a document. The first fault becomes an InputError with its file, line and key."""
    try:
        return schema.model_validate(document.data)
    except ValidationError as error:
        fault = error.errors()[0]
    key, problem = _explain(fault)
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, Unregistered) and cause.label in (missing := _missing_plugins(document)):
        needs = " and ".join(f"the {label} (from {source})" for label, source in missing.items())
        problem = f"needs a plug-in that is not loaded: {needs}. To load one, {HOW_TO_LOAD}"
        raise MissingPluginError(problem, file=document.file)
    if fault["type"] == "model_type" and isinstance(fault["input"], str):
        problem += _key_for_word(schema, key, fold(fault["input"]), key in document.overridden)
    raise document.error(key, problem)


def _key_for_word(schema: type[Section], key: KeyPath, word: str, by_flag: bool) -> str:
    """A "did you mean" hint for a word that was given in the place of the section at `key`.

    So `world=water` leads to `world.medium=water`. It is empty if no field there takes the word.
    """
    for dotted, field in fields_within(fields_by_key(schema)):
        section, _, name = dotted.rpartition(".")
        if section == format_key(key) and word in _choices(field.annotation):
            meant = f"{dotted}={word}" if by_flag else f"{key[-1]}: {{{name}: {word}}}"
            return f"; did you mean '{meant}'?"
    return ""


def _missing_plugins(document: Document) -> dict[str, str]:
    """The source of each plug-in that a file has a note of, and that is not loaded."""
    loaded = {plugin.label for plugin in plugins()}
    spared = ("optimiser ",) if document.get("genome") else ()  # a champion runs without them
    return {
        str(label)[:60]: str(note.get("source"))[:100]
        for label, note in _plugin_notes(document.data)
        if label not in loaded and isinstance(note, dict) and not str(label).startswith(spared)
    }


def _plugin_notes(data: Any) -> Iterator[tuple[Any, Any]]:
    """What is under `plugins`, at any depth, since a study's plan holds several configs."""
    if isinstance(data, dict):
        if isinstance(notes := data.get("plugins"), dict):
            yield from notes.items()
        data = list(data.values())
    for part in data if isinstance(data, list) else ():
        yield from _plugin_notes(part)


_BOUNDS = {
    "greater_than": ("gt", "above"),
    "greater_than_equal": ("ge", "at least"),
    "less_than": ("lt", "below"),
    "less_than_equal": ("le", "at most"),
}
_EXPECTED = {
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "dict_type": "'key: value' entries",
    "list_type": "a list",
    "model_type": "'key: value' entries",
    "string_type": "text",
    "tuple_type": "a list",
}


def _explain(fault: Mapping[str, Any]) -> tuple[KeyPath, str]:
    """The key that one of pydantic's errors is about, and the problem in plain words."""
    key, kind, given, context = fault["loc"], fault["type"], fault["input"], fault.get("ctx", {})
    if isinstance(cause := context.get("error"), Invalid):
        return (*key, *cause.key), str(cause)
    if kind in _BOUNDS:
        name, words = _BOUNDS[kind]
        return key, f"must be {words} {_figure(context[name])}, got {_figure(given)}"
    if kind in _EXPECTED:
        return key, f"expected {_EXPECTED[kind]}, got {described(given)}"
    if kind == "literal_error":
        choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return key, f"unknown choice {described(given)}; {suggest(given, choices)}"
    if kind == "too_long":
        return key, f"has more entries than the limit of {context['max_length']:,}"
    if kind == "too_short":
        return key, f"needs at least {context['min_length']}, got {context['actual_length']}"
    return key, "is missing" if kind == "missing" else fault["msg"]


def _figure(value: Any) -> str:
    """A value as text for a message. A number gets commas between its thousands."""
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,g}" if isinstance(value, float) else str(value)


def _choices(annotation: Any) -> list[Any]:
    """The values of each `Literal` in an annotation."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in _choices(part)]
