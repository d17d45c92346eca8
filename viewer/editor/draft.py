"""Keeps the body being edited, with its file and its history of changes."""

import contextlib
import itertools
import re
from pathlib import Path
from typing import Self

from creatures.creature import Creature
from creatures.files import creature_from, creature_yaml
from creatures.skins import include_pictures
from evolution.runs.input_files import read_config
from storage import limits
from storage.documents import read_document
from storage.errors import InputError
from storage.outputs import check_output
from storage.schema import Invalid, parse_name
from storage.shipped import ROOT, locate
from storage.writing import atomic_file, json_text, write_text
from viewer.editor import dressing, structure

FORMATS = (".yaml", ".yml", ".json")
_COMMENT = re.compile(rb"(^|\s)#")


class Draft:
    """Holds the body being edited. It undoes and redoes changes, and saves to a file."""

    def __init__(self, body: Creature | None = None, path: Path | None = None) -> None:
        self.body, self.path = dressing.pinned(body or structure.empty()), path
        self._picture_names: dict[str, str] = {}  # as its file gave them, by their content
        self._saved, self._on_disk = self.body, _contents(path)
        self._past: list[Creature] = []
        self._future: list[Creature] = []

    @classmethod
    def open(cls, given: str) -> Self:
        """Open a creature's file, or a copy of a shipped creature or of a config's or run's body.

        A file that does not exist yet gives an empty draft. A picture becomes a new one's skin.
        """
        if dressing.names_a_picture(given):
            return cls(_named_after(dressing.dressed(structure.empty(), None, given), Path(given)))
        try:
            path = locate(given, "creature")
        except InputError:
            if "\0" in given or Path(given).suffix.lower() not in FORMATS:
                raise
            check_output(path := Path(given).expanduser(), FORMATS)
            return cls(_named_after(structure.empty(), path), path)
        if path.is_dir() or (document := read_document(path)).get("creature") is not None:
            return cls(read_config(path).creature)
        names = include_pictures(document) if document.get("links") is not None else {}
        draft = cls(creature_from(document), None if path.is_relative_to(ROOT) else path)
        draft._picture_names = names
        return draft

    @property
    def unsaved(self) -> bool:
        return self.body != self._saved

    def change(self, body: Creature) -> None:
        """Go on with another body, as one step that can be undone."""
        if body != self.body:
            self._past.append(self.body)
            self.body, self._future = body, []

    def undo(self) -> bool:
        """Go back to the body before the last change. False if there is nothing to undo."""
        return self._step(self._past, self._future)

    def redo(self) -> bool:
        """Make the last undone change again. False if there is nothing to redo."""
        return self._step(self._future, self._past)

    def _step(self, source: list[Creature], sink: list[Creature]) -> bool:
        """Push the current body on `sink` and pop the next off `source`. False if it is empty."""
        if not source:
            return False
        sink.append(self.body)
        self.body = source.pop()
        return True

    def would_overwrite(self, path: Path) -> bool:
        """Tell whether the file holds something that this draft has neither read nor written."""
        there = _contents(path)
        return there is not None and (path != self.path or there != self._on_disk)

    def save(self, path: Path) -> Path | None:
        """Write the body to a file, which becomes the draft's own. An unchanged file is left.

        Comments are not written back, so a file that has some is first copied. Returns that copy.
        """
        check_output(path, FORMATS if path != self.path else (path.suffix.lower(),))
        structure.finished(self.body)
        there, copy = _contents(path), None
        if path == self.path and there is not None and there == self._on_disk and not self.unsaved:
            return None
        if there and _COMMENT.search(there):
            endings = itertools.chain([".bak"], (f".{n}.bak" for n in itertools.count(2)))
            copy = next(p for end in endings if not (p := Path(f"{path}{end}")).exists())
            with atomic_file(copy) as file:
                file.write(there)
        body = self.body if self.path else _named_after(self.body, path)
        as_json = path.suffix.lower() == ".json"
        if not self.path or path.resolve().parent != self.path.resolve().parent:
            self._picture_names = {}  # they count from the old folder
        written = self._with_picture_names(body)
        text = json_text(written.plain()) + "\n" if as_json else creature_yaml(written)
        write_text(path.resolve(), text)
        self.change(body)
        self.path, self._saved, self._on_disk = path, body, _contents(path)
        return copy

    def _with_picture_names(self, body: Creature) -> Creature:
        """Refer to each unchanged picture by the file name that it was read from, if it was."""
        for link in (None, *range(len(body.links))):
            if (skin := dressing.skin_of(body, link)) and skin.image in self._picture_names:
                named = skin.replace(image=self._picture_names[skin.image], box=None)
                body = dressing.with_skin(body, link, named)
        return body


def _named_after(body: Creature, path: Path) -> Creature:
    """Name a body after its file, unless it has a name of its own."""
    if body.name == structure.empty().name:
        with contextlib.suppress(Invalid):
            return body.replace(name=parse_name(path.stem[: limits.NAME_LENGTH]))
    return body


def _contents(path: Path | None) -> bytes | None:
    """Read a file's bytes. None if there is no file, and empty if it cannot be read."""
    try:
        return path.read_bytes() if path and path.is_file() else None
    except OSError:
        return b""
