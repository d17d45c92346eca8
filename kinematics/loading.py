"""A skeleton from wherever one can come: URDF, a skeleton file or a creature."""

import os
from pathlib import Path

from creatures.creature import Creature
from creatures.files import creature_from
from kinematics.planar import creature_skeleton
from kinematics.skeleton import Skeleton
from kinematics.skeleton_file import skeleton_from
from kinematics.urdf import MOST_BYTES, read_urdf
from storage.documents import read_document
from storage.shipped import locate, shipped
from storage.text import read_text

Source = str | os.PathLike[str] | Creature | Skeleton


def load_skeleton(given: Source, beside: Path | None = None) -> Skeleton:
    """`given` may be a path, or the name of a shipped skeleton or creature."""
    if isinstance(given, Skeleton):
        return given
    if isinstance(given, Creature):
        return creature_skeleton(given)
    kind = "creature" if os.fspath(given).casefold() in shipped("creature") else "skeleton"
    path = locate(given, kind, beside)
    xml = path.suffix.lower() in (".urdf", ".xacro", ".xml")
    if xml or read_text(path, MOST_BYTES).lstrip().startswith("<"):
        return read_urdf(path)
    document = read_document(path)
    if document.get("links") is not None:
        return creature_skeleton(creature_from(document), path)
    return skeleton_from(document)
