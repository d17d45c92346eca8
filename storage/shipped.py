"""Finding a file by its path, or by the name under which evogait ships it."""

import logging
import os
from pathlib import Path

from storage.documents import read_document
from storage.errors import InputError, suggest

log = logging.getLogger("evogait")

_PLACES = {
    "config": ("", ".yaml"),
    "creature": ("creatures", ".yaml"),
    "champion": ("champions", ".json"),
    "skeleton": ("skeletons", ".yaml"),
    "animation": ("animations", ".yaml"),
}
_TELLING_KEYS = {  # one of which a file of that kind has
    "creature": ("links", "genome"),
    "champion": ("genome",),
    "skeleton": ("joints",),
    "animation": ("keys",),
}
_INSTALLED = Path(__file__).parent.parent / "evogait" / "configs"
ROOT = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parent.parent / "configs"


def shipped(kind: str) -> dict[str, Path]:
    """The shipped files of this kind, such as "config" or "creature", by name."""
    folder, suffix = _PLACES[kind]
    return dict(sorted((path.stem, path) for path in (ROOT / folder).glob(f"*{suffix}")))


def locate(
    given: str | os.PathLike[str], kind: str, beside: Path | None = None, or_else: str | None = None
) -> Path:
    """Find the path that `given` stands for, or raise `InputError`.

    It is a file, else the user's file of that name with its ending, else a shipped name, else a
    folder, else a shipped name of the kind `or_else`. A run's folder comes before a champion.

    `beside` is the file that mentions `given`. A relative path starts from its folder, may use
    backslashes, and a shipped file never picks up a user's file of the same name.
    """
    text = os.fspath(given)
    if "\0" in text or not text.strip():
        raise InputError(f"expected the path or name of a {kind}")
    folder = beside.parent if beside else Path()
    spellings = (text, text.replace("\\", "/"))
    paths = [folder / os.path.expanduser(spelling) for spelling in spellings]  # noqa: PTH111
    if kind == "champion" and os.path.exists(paths[0] / "champion.json"):  # noqa: PTH110
        return paths[0]
    names = shipped(kind)
    named = names.get(text.casefold())
    if exact := _first_file(paths, beside):
        return exact
    if named and beside and beside.is_relative_to(ROOT):
        return named
    _subfolder, ending = _PLACES[kind]
    endings = (ending, ".yml") if ending == ".yaml" else (ending,)
    stems = paths[0], folder / text.casefold()
    if own := _first_file([Path(f"{stem}{end}") for stem in stems for end in endings], beside):
        return _own_or_shipped(own, kind, named) if named else own
    if named:
        return named
    if os.path.isdir(paths[0]):  # noqa: PTH112 (these never raise, even for an overlong name)
        return paths[0]
    if or_else:
        names, kind = shipped(or_else) | names, f"{kind} or {or_else}"
        if text.casefold() in names:
            return names[text.casefold()]
    if Path(text).suffix or len(Path(text).parts) > 1:
        raise InputError("no such file", file=paths[0])
    raise InputError(f"no such file or shipped {kind}; {suggest(text, names)}", file=text)


def _first_file(paths: list[Path], but_not: Path | None) -> Path | None:
    """The first of these paths that exists, is no folder, and is not `but_not`."""
    found = (path for path in paths if path != but_not and os.path.exists(path))  # noqa: PTH110
    return next((path for path in found if not path.is_dir()), None)


def _own_or_shipped(own: Path, kind: str, named: Path) -> Path:
    """The user's file, unless it is of another kind than the shipped one that shares its name.

    Where a creature is wanted, a config stands for the body that it names.
    """
    if kind not in _TELLING_KEYS:
        return own
    document = read_document(own)
    if any(document.get(key) is not None for key in _TELLING_KEYS[kind]):
        return own
    if kind == "creature" and isinstance(body := document.get("creature"), str):
        return _first_file([own.parent / body], own) or shipped(kind).get(body.casefold(), own)
    log.warning("%s is not a %s, so the shipped %s is used.", own, kind, named.stem)
    return named
