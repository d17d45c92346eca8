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
    from evolution.runs.files import FOR_ANY_BODY
    from storage.documents import read_document
    from storage.outputs import check_output
    from storage.schema import Invalid, parse_name
    from storage.shipped import shipped
    from storage.writing import WriteError, write_error, write_text

    configs, bodies = shipped("config"), shipped("creature")
    if source.casefold() not in (known := configs | bodies):
        problem = f"there is no shipped config or creature {quoted(source)}"
        raise InputError(f"{problem}; {suggest(source, known)}")
    try:
        stem = parse_name(re.sub(r"\.ya?ml$", "", Path(name).name))
    except Invalid as error:
        raise InputError(str(error)) from None
    folder = Path(name).parent
    config_path, body_path = folder / f"{stem}.yaml", folder / f"{stem}-body.yaml"
    for path in (config_path, body_path):
        if os.path.lexists(path):
            raise InputError("this file exists already; choose another name", file=path)
    if config := configs.get(source.casefold()):
        body = bodies[read_document(config).get("creature")]
    else:
        config, body = configs[FOR_ANY_BODY], bodies[source.casefold()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise write_error(folder, error) from None
    for path in (config_path, body_path):
        check_output(path)
    write_text(body_path, _with_value(body, "name", stem))
    try:
        write_text(config_path, _with_value(config, "creature", body_path.name))
    except WriteError:
        body_path.unlink()  # or it would stand in the way of a second try
        raise
    say(f"Wrote {config_path} and {body_path}. Edit them, then run:")
    say(f"  {command('evolve', config_path)}")


def _with_value(path: Path, key: str, value: str) -> str:
    """The file's text, comments and all, with one top-level value changed."""
    plain = re.fullmatch(r"\w[\w.-]*", value) and value.casefold() != "null"
    line = f"{key}: {value if plain else json.dumps(value, ensure_ascii=False)}"
    return re.sub(rf"^{key}:.*$", lambda _: line, path.read_text("utf-8"), count=1, flags=re.M)
