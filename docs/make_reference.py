"""Write docs/reference.md from the schemas: python docs/make_reference.py. A test keeps it true."""

import ast
import inspect
import itertools
import json
from pathlib import Path

from controllers import CONTROLLERS
from controllers.base import ControllerSettings
from creatures import parts
from creatures.creature import Creature
from evolution.champion import Champion, Selection
from evolution.config import Config, Search
from evolution.optimisers import STAGES
from evolution.optimisers.stages import Stage
from storage.registry import plugin_of
from storage.schema import Section
from worlds.experiment import Experiment
from worlds.settings import Fitness, Terrain, TrialSettings, World
from worlds.tasks import TASKS
from worlds.tasks.task import Task

PAGE = Path(__file__).with_name("reference.md")
INTRODUCTION = """\
# Every key

Units are metres, kilograms, seconds and degrees. `--set a.b=VALUE` changes any key of a config or a
champion. It picks an item of a list by number or by name: `--set creature.links.trunk.mass=2`.
A bare word is short for a `type` or `method`, as in `controller: sine`.
`python docs/make_reference.py` writes this page from the code.
"""


def kinds(key, registry, base=None, chooser="type"):
    shared = [(f"`{key}`", base, None)] if base else []
    return shared + [
        (f"`{key}` with `{chooser}: {name}`", kind, base)
        for name, kind in registry.items()
        if not plugin_of(kind)
    ]


def chapters():
    """Headings, each with its schema and the schema whose keys were already listed."""
    return {
        "Creature files": [
            ("Top level", Creature, None),
            ("`links`", parts.Link, None),
            ("`links.shapes`", parts.Shape, None),
            ("`links.bind`", parts.Bind, None),
            ("`joints`", parts.Joint, None),
            ("`joints.spring`", parts.Spring, None),
            *kinds("actuators", parts.ACTUATORS),
            *kinds("sensors", parts.SENSORS),
            ("`anatomy`", parts.Anatomy, None),
            ("`skin` and `links.skin`", parts.Skin, None),
        ],
        "Configs": [
            ("Top level", Config, None),
            *kinds("controller", CONTROLLERS, ControllerSettings),
            ("`world`", World, None),
            ("`world.terrain`", Terrain, None),
            *kinds("task", TASKS, Task),
            ("`task.fitness`", Fitness, None),
            ("`trials`", TrialSettings, None),
            ("`search`", Search, None),
            *kinds("search.stages", STAGES, Stage, "method"),
        ],
        "Champions": [
            ("Top level, besides a config's sections", Champion, Experiment),
            ("`selection`", Selection, None),
        ],
    }


def sections():
    """The chapters, with every nested schema that they do not list by name after its owner."""
    listed = {schema for chapter in chapters().values() for _, schema, _ in chapter}

    def nested(annotation):
        if inspect.isclass(annotation) and issubclass(annotation, Section):
            yield annotation
        for argument in getattr(annotation, "__args__", ()):
            yield from nested(argument)

    def with_nested(heading, schema, base):
        yield heading, schema, base
        for name, field in schema.model_fields.items():
            for inner in nested(field.annotation):
                if inner not in listed:
                    listed.add(inner)
                    yield from with_nested(f"{heading}: `{name}`", inner, None)

    return {
        title: [each for section in chapter for each in with_nested(*section)]
        for title, chapter in chapters().items()
    }


def default(field):
    if field.is_required():
        return "required"
    value = field.default
    if isinstance(value, tuple) and value and isinstance(value[0], Section):
        return "see [the search](search.md)"
    if field.default_factory or value is None or value == () or isinstance(value, Section):
        return ""
    return f"`{json.dumps(value).replace(chr(34), '').removesuffix('.0')}`"


def field_docstrings(schema):
    """The text under each field of a schema and of its bases, on one line."""
    found = {}
    for owner in reversed(schema.__mro__[: schema.__mro__.index(Section)]):
        statements = ast.parse(inspect.getsource(owner)).body[0].body
        for field, text in itertools.pairwise(statements):
            if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr):
                found[field.target.id] = " ".join(text.value.value.split())
    return found


def table(schema, base):
    rows, meanings = [], field_docstrings(schema)
    for name, field in schema.model_fields.items():
        inherited = base.model_fields.get(name) if base else None
        chooses = name in ("type", "method")
        if inherited and (chooses or inherited.default == field.default):
            continue
        usual = "" if chooses and field.is_required() else default(field)
        rows.append(f"| `{field.alias or name}` | {usual} | {meanings[name]} |\n")
    return "\n| Key | Default | Meaning |\n| --- | --- | --- |\n" + "".join(rows) if rows else ""


def page():
    text = INTRODUCTION
    for title, chapter in sections().items():
        text += f"\n## {title}\n"
        for heading, schema, base in chapter:
            text += f"\n### {heading}\n\n{inspect.getdoc(schema)}\n{table(schema, base)}"
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
