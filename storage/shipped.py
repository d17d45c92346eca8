"""Finding a file by its path, or by the name under which evogait ships it."""

import os
from pathlib import Path

from storage.errors import InputError, suggest

_PLACES = {
    "config": ("", ".yaml"),
    "creature": ("creatures", ".yaml"),
    "champion": ("champions", ".json"),
    "skeleton": ("skeletons", ".yaml"),
    "animation": ("animations", ".yaml"),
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

    It is a file, else a shipped name, else a folder, else a shipped name of the kind `or_else`.
    A run's folder comes before a shipped champion.

    `beside` is the file that mentions `given`. A relative path starts from its folder, may use
    backslashes, and a shipped file never picks up a user's file of the same name.
    """
    text = os.fspath(given)
    if "\0" in text or not text.strip():
        raise InputError(f"expected the path or name of a {kind}")
    folder = beside.parent if beside else Path()
    spellings = (text, text.replace("\\", "/"))
    paths = [folder / os.path.expanduser(spelling) for spelling in spellings]  # noqa: PTH111
    names = shipped(kind)
    named = names.get(text.casefold())
    if kind == "champion" and os.path.exists(paths[0] / "champion.json"):  # noqa: PTH110
        return paths[0]
    with_suffix = Path(f"{paths[0]}{_PLACES[kind][1]}")
    for path in (*paths, named, with_suffix):
        if path and path != beside and os.path.exists(path) and not path.is_dir():  # noqa: PTH110
            return path
    if os.path.isdir(paths[0]):  # noqa: PTH112 (these never raise, even for an overlong name)
        return paths[0]
    if or_else:
        names, kind = shipped(or_else) | names, f"{kind} or {or_else}"
        if text.casefold() in names:
            return names[text.casefold()]
    if Path(text).suffix or len(Path(text).parts) > 1:
        raise InputError("no such file", file=paths[0])
    raise InputError(f"no such file or shipped {kind}; {suggest(text, names)}", file=text)
