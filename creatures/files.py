"""Reading and writing creature files."""

import os

from creatures.creature import Creature
from creatures.skins import include_pictures
from storage import limits
from storage.documents import Document, read_document
from storage.errors import printable
from storage.run_layout import CHAMPION, is_run
from storage.shipped import locate
from storage.validation import validate
from storage.versions import check_version
from storage.writing import yaml_text


def read_creature(given: str | os.PathLike[str]) -> Creature:
    """A creature as its file gives it, by path or shipped name. Defaults are not filled in.

    A champion's file, or a run's folder, gives the champion's body.
    """
    path = locate(given, "creature")
    document = read_document(path / CHAMPION if is_run(path) else path)
    if isinstance(body := document.get("creature"), dict) and document.get("genome") is not None:
        check_version(document, "champion")
        document = Document(body, document.file)
    return creature_from(document)


def creature_from(document: Document) -> Creature:
    """Check a creature file's data, and return the creature. With no name, it takes the file's."""
    check_version(document, "creature")
    if document.get("links") is None:
        raise document.error(("links",), "is missing, so this is not a creature file")
    if document.get("name") is None and document.file and document.file.stem.strip():
        document.put("name", printable(document.file.stem)[: limits.NAME_LENGTH])
    include_pictures(document)
    return validate(Creature, document)


def creature_yaml(creature: Creature) -> str:
    """Readable YAML that loads to an equal creature."""
    data = creature.model_dump(mode="json", exclude_defaults=True)
    for section in ("actuators", "sensors"):
        for index, part in enumerate(getattr(creature, section) or ()):
            if part.type != "angular":
                data[section][index] = {"type": part.type} | data[section][index]
    return yaml_text({"format": creature.format, "name": creature.name} | data)
