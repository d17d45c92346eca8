"""Joins the script's ES modules into one, since an export is a single file."""

import graphlib
import json
import re
from collections.abc import Mapping
from pathlib import Path

from viewer import theme
from viewer.theme import Colour

_FOLDER = Path(__file__).parent / "script"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def bundle(entry: str, generated: Mapping[str, str]) -> str:
    """Join a module to all that it imports, some of which are `generated` rather than files.

    They then share one scope, so no two may declare the same name. Only the entry's exports stay.
    """
    texts, needs, waiting = dict[str, str](), dict[str, list[str]](), [entry]
    while waiting:
        if (name := waiting.pop()) not in texts:
            texts[name] = generated.get(name) or (_FOLDER / f"{name}.js").read_text("utf-8")
            needs[name] = _IMPORT.findall(texts[name])
            waiting += needs[name]
    *imported, _ = graphlib.TopologicalSorter(needs).static_order()
    parts = [*(_EXPORT.sub("", texts[name]) for name in imported), texts[entry]]
    return _IMPORT.sub("", "\n".join(parts))


def theme_as_css_and_script() -> tuple[str, str]:
    """Write the theme's colours and numbers as CSS, such as --sky-0, and its sizes as a module."""
    variables, constants = "", ""
    for name, value in vars(theme).items():
        key = "--" + name.lower().replace("_", "-")
        if not (name.isupper() and name[0].isalpha()):
            continue
        if isinstance(value, Colour):
            variables += f"{key}: {theme.css(value)};"
        elif isinstance(value, tuple) and isinstance(value[0], Colour):
            variables += "".join(f"{key}-{n}: {theme.css(each)};" for n, each in enumerate(value))
        else:
            constants += f"export const {name} = /** @type {{const}} */ ({json.dumps(value)});\n"
            variables += f"{key}: {value};" * isinstance(value, int | float)
    return f":root {{{variables}}}\n", constants
