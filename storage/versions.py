"""Format versions. Every stored file has one, and a newer one is refused by name."""

from storage.documents import Document
from storage.schema import Invalid, parse_number

CURRENT = {
    "animation": 1,
    "atlas": 1,
    "champion": 1,
    "checkpoint": 3,
    "config": 1,
    "creature": 1,
    "manifest": 1,
    "run": 1,
    "skeleton": 1,
    "study": 1,
}


def check_version(document: Document, kind: str) -> None:
    """Raise `InputError` unless this evogait can read the document's `format`.

    Call it before validating, so that a newer file is not blamed for keys that it may have. A file
    with no `format` is version 1. Its reader migrates an older version.
    """
    given = document.get("format")
    if given is None:
        return
    try:
        version = parse_number(given)
    except Invalid as error:
        raise document.error(("format",), str(error)) from None
    if version > CURRENT[kind]:
        raise document.error(
            ("format",),
            f"this is {kind} format {version:g}, and this evogait reads up to format"
            f" {CURRENT[kind]}; install a newer evogait",
        )
    if version < 1 or not version.is_integer():
        raise document.error(("format",), f"there is no {kind} format {version:g}")
