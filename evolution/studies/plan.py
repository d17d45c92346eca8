"""What a study will run: its conditions, and the seeds of each."""

import itertools
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from evolution.config import Config, with_seed
from storage.errors import OVERRIDES, ArgumentError, InputError, format_key, quoted
from storage.schema import AnyCase, Integer, Invalid, Name, Section
from storage.versions import CURRENT
from storage.yaml_reader import fold, parse_yaml

MOST_CONDITIONS, MOST_SEEDS = 256, 1000
SeedCount = Annotated[Integer, Field(ge=1, le=MOST_SEEDS)]


class Variation(NamedTuple):
    """A key of the config, and the values that it takes in turn."""

    key: str
    values: list[Any]

    @classmethod
    def parse(cls, text: str) -> "Variation":
        """Read `a.b=V1,V2`. The values are a YAML list without its brackets."""
        key, _, listed = text.partition("=")
        example = f"{quoted(text)} should look like world.gravity=1.6,9.8"
        if not all(part.strip() for part in key.split(".")):
            raise ArgumentError("vary", example)
        try:
            values, _ = parse_yaml(f"[{listed}]", "--vary")
        except InputError as error:
            raise ArgumentError("vary", f"{example}; {error.problem}") from None
        if not isinstance(values, list) or not values:
            raise ArgumentError("vary", example)
        return cls(".".join(part.strip() for part in key.split(".")), values)


class Condition(Section):
    """One combination of the varied settings."""

    values: tuple[str, ...]
    """One for each varied key, as the tables show it."""
    config: Config
    """With the first of its seeds."""


class Replicate(NamedTuple):
    """One run of a study."""

    condition: int  # from 1
    seed: int


class Plan(Section):
    """What `study.json` holds. It names no other file."""

    format: Annotated[Integer, Field(ge=1, le=CURRENT["study"])] = CURRENT["study"]
    """The version of this file, of the folder's layout and of its tables."""
    keys: tuple[str, ...]
    """The settings that vary."""
    seeds: SeedCount
    """Runs of each condition."""
    measure: Annotated[Name, AnyCase]
    """The champions' figure by which conditions are compared."""
    audit: bool
    """Whether each run ends with an audit."""
    conditions: Annotated[tuple[Condition, ...], Field(min_length=1, max_length=MOST_CONDITIONS)]
    """Every combination of the keys' values."""

    @model_validator(mode="after")
    def _values_fit(self) -> Self:
        for index, condition in enumerate(self.conditions):
            if len(condition.values) != len(self.keys):
                raise Invalid("needs one value for each of the keys", "conditions", index, "values")
        return self

    def replicates(self) -> list[Replicate]:
        """Every run, seed by seed, so that a study that is stopped has all conditions alike."""
        return [
            Replicate(number, condition.config.search.seed + offset)
            for offset in range(self.seeds)
            for number, condition in enumerate(self.conditions, 1)
        ]

    def config_of(self, replicate: Replicate) -> Config:
        return with_seed(self.conditions[replicate.condition - 1].config, replicate.seed)

    def settings_of(self, number: int) -> dict[str, str]:
        """A condition's varied keys and their values."""
        return dict(zip(self.keys, self.conditions[number - 1].values, strict=True))

    def names(self) -> dict[int, str]:
        """What to call each condition, by its number. Those that read alike get that number too."""
        keys = short_keys(self.keys)
        names = [group_name(dict(zip(keys, each.values, strict=True))) for each in self.conditions]
        return {
            number: f"{name} ({number})" if names.count(name) > 1 else name
            for number, name in enumerate(names, 1)
        }

    def pairs(self) -> list[tuple[int, int]]:
        """The numbers of the conditions to compare: those that differ in one setting at most."""
        numbered = itertools.combinations(enumerate(self.conditions, 1), 2)
        return [
            (first, second)
            for (first, one), (second, other) in numbered
            if sum(a != b for a, b in zip(one.values, other.values, strict=True)) <= 1
        ]


def make_conditions(
    variations: Sequence[Variation],
    settings: Sequence[str],
    load: Callable[[list[str]], Config],
    bound: Callable[[Config], Config],
) -> list[Condition]:
    """Load and check a condition for every combination of the varied values.

    `load` applies settings to the config, and `bound` flags such as --time. A condition that
    repeats an earlier one gets other seeds, or its runs would be the same runs.
    """
    _check_keys(variations)
    conditions: list[Condition] = []
    unbounded: dict[str, list[Config]] = {}  # as loaded, by their JSON once `bound` is applied
    for values in itertools.product(*(variation.values for variation in variations)):
        varied = dict(zip((variation.key for variation in variations), values, strict=True))
        loaded = _load_condition(varied, settings, load)
        config = bound(loaded)
        alike = unbounded.setdefault(json.dumps(config.plain()), [])
        if any(other != loaded for other in alike):
            problem = "changes a bound of the search, which --generations or --time then replaces"
            raise ArgumentError("vary", f"{problem}; leave those out")
        config = with_seed(config, config.search.seed + MOST_SEEDS * len(alike))
        alike.append(loaded)
        conditions.append(Condition(values=tuple(map(value_text, values)), config=config))
    return conditions


def _check_keys(variations: Sequence[Variation]) -> None:
    """Refuse a key that is varied twice, a varied seed, or too many conditions."""
    keys = [fold(variation.key) for variation in variations]
    for index, key in enumerate(keys):
        if key in keys[:index]:
            raise ArgumentError("vary", f"names {quoted(key)} twice; list its values once")
        if key == "search.seed":
            raise ArgumentError("vary", "cannot take search.seed; use --seeds, and --seed")
    if (count := math.prod(len(each.values) for each in variations)) > MOST_CONDITIONS:
        raise ArgumentError("vary", f"makes {count:,} conditions; the limit is {MOST_CONDITIONS}")


def _load_condition(
    varied: dict[str, Any], settings: Sequence[str], load: Callable[[list[str]], Config]
) -> Config:
    """Load one condition's config. An error names the condition, unless it is not to blame."""
    own = [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in varied.items()]
    try:
        # A whole section comes before the keys within it, which it would otherwise wipe out.
        return load(sorted([*settings, *own], key=lambda each: each.partition("=")[0].count(".")))
    except InputError as error:
        try:
            load(list(settings))
        except InputError as without:
            if str(without) == str(error):
                raise without from None
        named = ", ".join(f"{key}={value_text(value)}" for key, value in varied.items())
        if error.file != OVERRIDES:
            raise ArgumentError("vary", f"{named}: {error}") from None
        key_is_named = not error.key or fold(format_key(error.key)) in map(fold, varied)
        place = "" if key_is_named and len(varied) == 1 else f"{format_key(error.key)}: "
        raise ArgumentError("vary", f"{named}: {place}{error.problem}") from None


def short_keys(keys: Sequence[str]) -> list[str]:
    """The last part of each dotted key, or as many parts as tell it from the others."""

    def short(key: str) -> str:
        """The shortest end of a key that is no other's, and says more than `name` or `type`."""
        parts = key.split(".")
        for count in range(1, len(parts)):
            tail = ".".join(parts[-count:])
            vague = parts[-count].isdecimal() or tail in ("name", "type")
            if not vague and sum(f".{other}".endswith(f".{tail}") for other in keys) == 1:
                return tail
        return key

    return list(map(short, keys))


def group_name(settings: Mapping[str, str]) -> str:
    """A group's settings as a label, such as "step=0.1, elites=2"."""
    return ", ".join(f"{key}={value}" for key, value in settings.items()) or "all runs"


def value_text(value: Any) -> str:
    """A setting's value on one line, much as it is typed."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {value_text(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(value_text, value)) + "]"
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")


def differences(first: Any, second: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The keys at which two configs' plain data differ.

    Sections of different kinds, such as two bodies, differ only in the key that names the kind.
    """
    if isinstance(first, dict) and isinstance(second, dict):
        kinds = [key for key in ("name", "type", "method") if first.get(key) != second.get(key)]
        for key in kinds[:1] or first | second:
            yield from differences(first.get(key), second.get(key), (*path, key))
    elif _holds_sections(first) and _holds_sections(second) and len(first) == len(second):
        for index, pair in enumerate(zip(first, second, strict=True)):
            yield from differences(pair[0], pair[1], (*path, str(index)))
    elif first != second:
        yield path


def _holds_sections(value: Any) -> bool:
    """Whether this is a list of nothing but dicts, such as a config's stages."""
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
