"""`evogait new`."""

import json
import os
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evogait.commands.output import command, say
from storage.errors import InputError, quoted, suggest


def new(
    name: Annotated[str, Argument(metavar="NAME", help="Makes NAME.yaml and NAME-body.yaml.")],
    source: Annotated[
        str, Option("--from", metavar="SHIPPED", help="The config or the creature to copy.")
    ] = "luxo",
) -> None:
    """Copy a shipped config and its body out for editing."""
    from evolution.runs.input_files import FOR_ANY_BODY
    from storage.documents import read_document
    from storage.schema import Invalid, parse_name
    from storage.shipped import shipped

    configs, bodies = shipped("config"), shipped("creature")
    if (chosen := source.casefold()) not in (known := configs | bodies):
        problem = f"there is no shipped config or creature {quoted(source)}"
        raise InputError(f"{problem}; {suggest(source, known)}")
    try:
        stem = parse_name(re.sub(r"\.ya?ml$", "", Path(name).name))
    except Invalid as error:
        raise InputError(str(error)) from None
    folder = Path(name).parent
    config_path, body_path = folder / f"{stem}.yaml", folder / f"{stem}-body.yaml"
    config = configs.get(chosen, configs[FOR_ANY_BODY])
    body = read_document(config).get("creature") if chosen in configs else chosen
    pictures = {}
    if isinstance(body, str):
        texts = {
            body_path: _with_value(bodies[body], "name", stem),
            config_path: _with_value(config, "creature", body_path.name),
        }
        if (picture := bodies[body].with_suffix(".png")).exists():  # its skin
            texts[body_path] = texts[body_path].replace(
                picture.name, json.dumps(f"{stem}.png", ensure_ascii=False)
            )
            pictures[folder / f"{stem}.png"] = picture.read_bytes()
    else:  # the config holds its body
        texts = {config_path: config.read_text("utf-8")}
    _write_all({path: text.encode() for path, text in texts.items()} | pictures)
    them = "them" if body_path in texts else "it"
    say(f"Wrote {' and '.join(map(str, reversed(texts)))}. Edit {them}, then run:")
    say(f"  {command('evolve', config_path)}")


def _write_all(contents: dict[Path, bytes]) -> None:
    """Write each as a new file. If one cannot be written, none is left."""
    from storage.outputs import check_output
    from storage.writing import WriteError, atomic_file, write_error

    for path in contents:
        if os.path.lexists(path):
            raise InputError("this file exists already; choose another name", file=path)
    for path in contents:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise write_error(path.parent, error) from None
        check_output(path)
    try:
        for path, content in contents.items():
            with atomic_file(path) as file:
                file.write(content)
    except WriteError:
        for path in contents:
            path.unlink(missing_ok=True)  # or it would stand in the way of a second try
        raise


def _with_value(path: Path, key: str, value: str) -> str:
    """The file's text, comments and all, with one top-level value changed."""
    plain = re.fullmatch(r"\w[\w.-]*", value) and value.casefold() != "null"
    line = f"{key}: {value if plain else json.dumps(value, ensure_ascii=False)}"
    return re.sub(rf"^{key}:.*$", lambda _: line, path.read_text("utf-8"), count=1, flags=re.M)
