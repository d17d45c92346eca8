"""The base of every file's schema, and the types of its values."""

import math
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from types import UnionType
from typing import Annotated, Any, ClassVar, TypeVar, Union, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)
from pydantic.fields import FieldInfo

from storage import limits
from storage.errors import (
    KeyPath,
    is_control,
    printable,
    quoted,
    suggest,
)
from storage.registry import HOW_TO_LOAD, Registry
from storage.yaml_reader import LOOKALIKES, decimal_comma, fold


class Invalid(ValueError):
    """Raised by a validator, to blame `key` within the section that is being checked."""

    def __init__(self, problem: str, *key: str | int) -> None:
        super().__init__(printable(problem))  # pydantic cannot hold half a surrogate pair
        self.key: KeyPath = key


class Unregistered(Invalid):
    """A name that is neither built in nor a loaded plug-in's."""

    def __init__(self, problem: str, key: str, registry: Registry[Any], name: str) -> None:
        """Add how to load a plug-in to `problem`, unless that already suggests a near name."""
        near_miss = "did you mean" in problem
        super().__init__(problem if near_miss else f"{problem}. For a plug-in, {HOW_TO_LOAD}", key)
        self.label = f"{registry.what} {name}"


class Section(BaseModel):
    """Immutable settings. Keys take any letter case, and a field's docstring documents it."""

    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        serialize_by_alias=True,
        defer_build=True,
    )
    further_keys: ClassVar[Registry[Any] | None] = None  # whose names are keys, besides the fields

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, data: Any) -> Any:
        """Respell each key as its field, refuse unknown ones, and drop those with no value."""
        if not isinstance(data, Mapping):
            return data
        fields = fields_by_key(cls)
        folded: dict[str, Any] = {}
        for given, value in data.items():
            key = fold(str(given))
            if key not in fields:
                if (further := cls.further_keys) is None:
                    raise Invalid(_unknown_key(str(given), fields), str(given))
                if not further.find(key):
                    problem = _unknown_key(str(given), dict.fromkeys(further, FieldInfo()))
                    raise Unregistered(problem, str(given), further, key)
            if key in folded:
                raise Invalid("given twice, in different spellings; keep one", key)
            folded[key] = value
        return {key: value for key, value in folded.items() if value is not None}

    def plain(self) -> dict[str, Any]:
        """The section as JSON-ready data that validates to an equal section."""
        return self.model_dump(mode="json", exclude_none=True)

    def replace(self: "S", **changes: Any) -> "S":
        """A copy with trusted changes: they are not validated."""
        return self.model_copy(update=changes)


S = TypeVar("S", bound=Section)


def _unknown_key(given: str, valid: Mapping[str, FieldInfo]) -> str:
    """The message for a key that a section lacks, with the key that was probably meant."""
    head, colon, _ = given.partition(":")
    if colon and fold(head) in valid:
        return "put a space after the colon"
    keys = dict(fields_within(valid))  # several kinds of task or controller may share a key
    if deeper := [f"'{key}'" for key in keys if key.endswith(f".{fold(given)}")]:
        return f"unknown key; did you mean {' or '.join(deeper)}?"
    return f"unknown key; {suggest(given, valid)}"


def fields_within(fields: Mapping[str, FieldInfo]) -> Iterator[tuple[str, FieldInfo]]:
    """The fields of the sections that these fields hold, by dotted key. Lists are left out."""
    for name, field in fields.items():
        for section in _sections_of(field):
            inner = fields_by_key(section)
            for key, each in (*inner.items(), *fields_within(inner)):
                yield f"{name}.{key}", each


def _sections_of(field: FieldInfo) -> list[type[Section]]:
    """The sections that a field may hold: those of its annotation, and those of its `one_of`."""
    optional = get_origin(field.annotation) in (Union, UnionType)
    kinds = list(get_args(field.annotation)) if optional else [field.annotation]
    for each in field.metadata:
        if isinstance(each, BeforeValidator):
            kinds += getattr(each.func, "kinds", {}).values()
    return [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Section)]


def fields_by_key(section: type[Section]) -> dict[str, FieldInfo]:
    """A section's fields, under the keys that a file uses for them."""
    return {field.alias or name: field for name, field in section.model_fields.items()}


def parse_number(value: Any) -> float:
    """A file's value as a finite number. Raises `Invalid`, with the likely mistake, otherwise."""
    if isinstance(value, bool | list | dict) or value is None:
        raise Invalid(f"expected a number, got {described(value)}")
    if isinstance(value, str):
        text = unicodedata.normalize("NFKC", value).strip().replace("−", "-").replace("–", "-")
        if "," in text:
            raise Invalid(decimal_comma(value))
        value = "nan" if text.lower().lstrip("+-") in (".nan", ".inf") else text
    try:
        number = float(value)
    except (TypeError, ValueError):
        raise Invalid(f"expected a number with no unit, got {quoted(value)}") from None
    except OverflowError:
        number = math.inf
    if not math.isfinite(number):
        raise Invalid("must be a finite number, not NaN or infinity")
    return number


def _parse_integer(value: Any) -> int:
    """A file's value as a whole number. Digits are read exactly, even beyond a float's 53 bits."""
    number = parse_number(value)
    if not number.is_integer():
        raise Invalid(f"expected a whole number, got {quoted(value)}")
    exact = isinstance(value, int) or (isinstance(value, str) and value.isdecimal())
    return int(value) if exact else int(number)


def parse_name(value: Any) -> str:
    """A file's value as a tidy name. Raises `Invalid` if it is empty, too long or unprintable."""
    if isinstance(value, list | dict) or value is None:
        raise Invalid(f"expected a name, got {described(value)}")
    name = unicodedata.normalize("NFC", str(value).translate(LOOKALIKES)).strip()
    if not 0 < len(name) <= limits.NAME_LENGTH:
        raise Invalid(f"a name takes 1 to {limits.NAME_LENGTH} characters")
    if any(map(is_control, name)):
        raise Invalid(f"the name {quoted(name)} holds a control character")
    return name


def require_known(name: str, known: Collection[str], what: str, *key: str | int) -> None:
    """Raise `Invalid` under `key`, with a suggestion, unless the name is a known one."""
    if name not in known:
        raise Invalid(f"there is no {what} called {quoted(name)}; {suggest(name, known)}", *key)


def sized(count: int, example: str) -> BeforeValidator:
    """Require a list of exactly `count` numbers."""

    def check(value: Any) -> Any:
        if isinstance(value, list | tuple) and len(value) == count:
            return value
        problem = f"expected {count} numbers like {example}, got {described(value)}"
        if isinstance(value, list | tuple) and len(value) > count:
            problem += "; write decimals with a point, not a comma"
        raise Invalid(problem)

    return BeforeValidator(check)


def _ordered(pair: tuple[float, float]) -> tuple[float, float]:
    """Return the pair as it is. Raises `Invalid` if the higher value comes first."""
    if pair[0] > pair[1]:
        raise Invalid(f"put the lower value first: [{pair[1]:g}, {pair[0]:g}]")
    return pair


def described(value: Any) -> str:
    """What a file gave, in a few words for a message."""
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, dict):
        return "'key: value' entries"
    return "nothing" if value is None else quoted(value)


Number = Annotated[float, BeforeValidator(parse_number)]
Integer = Annotated[int, BeforeValidator(_parse_integer)]
Name = Annotated[str, BeforeValidator(parse_name)]
Seed = Annotated[Integer, Field(ge=0, le=2**63 - 1)]
Coordinate = Annotated[Number, Field(ge=-1e5, le=1e5)]
Point = Annotated[tuple[Coordinate, Coordinate], sized(2, "[0.1, 0.25]")]
Range = Annotated[tuple[Coordinate, Coordinate], sized(2, "[-40, 40]"), AfterValidator(_ordered)]
AnyCase = BeforeValidator(lambda value: fold(value) if isinstance(value, str) else value)
"""Annotates a `Literal`, so that its choices take any letter case."""


def _refuse_keys_of_others(
    given: Iterable[Any], name: str, kinds: Mapping[str, type[Section]]
) -> None:
    """Raise `Invalid` for a key that this kind lacks and others have, and name those."""
    fields = fields_by_key(kinds[name])
    for key in (each for each in map(str, given) if fold(each) not in fields):
        if owners := [each for each, kind in kinds.items() if fold(key) in fields_by_key(kind)]:
            whose = f"a key of {', '.join(owners)}, but not of {name}"
            raise Invalid(f"{_unknown_key(key, fields)} (it is {whose})", key)


def one_of(
    kinds: Mapping[str, type[Section]], key: str = "type", default: str | None = None
) -> BeforeValidator:
    """Choose the schema by the value of `key`. A bare word is short for `{key: word}`."""

    def choose(value: Any) -> Any:
        """Validate a value by the schema that it names, or raise `Invalid` with a suggestion."""
        if isinstance(value, str):
            value = {key: value}
        if not isinstance(value, Mapping):
            return value
        given = next((v for k, v in value.items() if fold(str(k)) == key), None) or default
        if given is None:
            raise Invalid(f"is missing; choose from {', '.join(kinds)}", key)
        name = fold(str(given))
        if name not in kinds and not (isinstance(kinds, Registry) and kinds.find(name)):
            problem = f"unknown choice {quoted(given)}; {suggest(given, kinds)}"
            if isinstance(kinds, Registry):
                raise Unregistered(problem, key, kinds, name)
            raise Invalid(problem, key)
        rest = {k: v for k, v in value.items() if fold(str(k)) != key}
        _refuse_keys_of_others(rest, name, kinds)
        return kinds[name].model_validate(rest)

    vars(choose)["kinds"] = kinds  # so that a message can point to their keys
    return BeforeValidator(choose)
