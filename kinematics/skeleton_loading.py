"""Loads a skeleton from a URDF file, a skeleton file or a creature."""

import difflib
import os
from pathlib import Path

from creatures.creature import Creature
from creatures.files import creature_from
from kinematics.planar import creature_skeleton
from kinematics.skeleton import Skeleton
from kinematics.skeleton_file import skeleton_from
from kinematics.urdf import MOST_BYTES, read_urdf
from storage.documents import Document, read_document
from storage.shipped import locate, shipped
from storage.text import read_text

Source = str | os.PathLike[str] | Creature | Skeleton
XML_SUFFIXES = (".urdf", ".xacro", ".xml")


def load_skeleton(given: Source, beside: Path | None = None) -> Skeleton:
    """Load a skeleton from a path, a creature, or the name of a shipped skeleton or creature.

    `beside` is the file that names it, from whose folder a relative path starts.
    """
    if isinstance(given, Skeleton):
        return given
    if isinstance(given, Creature):
        return creature_skeleton(given)
    kind = "creature" if os.fspath(given).casefold() in shipped("creature") else "skeleton"
    path = locate(given, kind, beside)
    if path.suffix.lower() in XML_SUFFIXES or read_text(path, MOST_BYTES).lstrip().startswith("<"):
        return read_urdf(path)
    document = read_document(path)
    if has_links(document):
        return creature_skeleton(creature_from(document), path)
    return skeleton_from(document)


def has_links(document: Document) -> bool:
    """Tell whether a document has a `links` key, and so is a creature and not a skeleton.

    A misspelt key counts, so that the error is the one for a creature.
    """
    keys = [str(key).lower() for key in document.data]
    return bool(difflib.get_close_matches("links", keys, n=1, cutoff=0.7))
