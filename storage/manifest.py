"""The record of which files in a folder evogait wrote, so that it never destroys any other."""

import codecs
import contextlib
import itertools
import json
import logging
import os
import re
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from storage.documents import Document
from storage.run_layout import BEFORE_UPGRADE, MANIFEST
from storage.versions import CURRENT, check_version
from storage.writing import atomic_file, json_text, move, naming_write_errors, write_text

log = logging.getLogger("evogait")
_BLOCK = 1 << 20  # bytes that are read at once

Checksum = tuple[int, int]
"""A file's size and CRC-32. Unlike a hash, it can be carried on when the file grows."""
_MATCHES_NO_FILE: Checksum = (-1, 0)


@dataclass
class _FileRecord:
    """What evogait last wrote under one name."""

    # The last is of the latest write. One before it serves if that write never happened.
    checksums: list[Checksum]
    spare: int = 0  # which of the name's spare names the file has; 0 is the name itself
    presumed: bool = False  # from a release that kept no record, so it may have been edited


class Manifest:
    """Writes and removes a folder's files, and leaves those that the user has made or changed.

    A name is a path within the folder, with forward slashes. If a file of the user's has the name,
    evogait's own goes under a spare name: champion.new.json, then champion.new-2.json.
    Only one process at a time may write through the same `record` file.
    """

    def __init__(self, folder: Path, record: str = MANIFEST) -> None:
        self.folder, self._record_file = folder, folder / record
        self._records = _read_records(self._record_file)
        # Each appended file's `_signature` and checksum, so that logs are read only once.
        self._checked: dict[Path, tuple[object, Checksum]] = {}
        self._mentioned: set[str] = set()

    @property
    def is_blank(self) -> bool:
        """Whether nothing is recorded, as in a new folder or one from an earlier release."""
        return not self._records

    def names(self, pattern: str) -> list[str]:
        """The recorded names that match a regular expression, whether or not their files exist."""
        return sorted(name for name in self._records if re.fullmatch(pattern, name))

    def path_of(self, name: str) -> Path:
        """Where to read the latest file of this name, which may have a spare name."""
        record = self._records.get(name)
        path = self._spare_path(name, record.spare if record else 0)
        return path if os.path.lexists(path) else self.folder / name

    def is_unchanged(self, name: str) -> bool:
        """Whether the latest file of this name is there, and is as evogait wrote it."""
        record = self._records.get(name)
        return record is not None and self._checksum(self.path_of(name)) in record.checksums

    def presume(self, name: str) -> None:
        """Take an unrecorded file for evogait's own. A copy is kept if it is ever replaced."""
        if checksum := self._checksum(self.folder / name):
            self._records[name] = _FileRecord([checksum], presumed=True)

    def write(self, name: str, data: bytes) -> Path:
        """Write a file whole, and return its path, which has a spare name if `name` is taken."""
        checksum, latest = (len(data), zlib.crc32(data)), self.path_of(name)
        with naming_write_errors(latest):
            latest.parent.mkdir(parents=True, exist_ok=True)
            if not self.is_unchanged(name) and _is_damaged(latest, data):
                set_damaged_aside(latest)
        if self._user_edited_the_same(name, checksum):
            self.say_left(latest)
            return latest
        own = latest if self.is_unchanged(name) else None  # the file that may be replaced
        spare, path = self._first_free_path(name, own, checksum)
        before = self._checksum(path)
        if own and before != checksum:
            self._back_up_if_presumed(name)
        self._record(name, _FileRecord([before, checksum] if before else [checksum], spare))
        if before != checksum:
            with atomic_file(path) as file:
                file.write(data)
        if own and own != path:  # the user has cleared the way, and the spare is out of date
            with naming_write_errors(own):
                own.unlink()
        if spare:
            self._say(f"{self.folder / name} is not as evogait wrote it, so the new one is {path}.")
        return path

    def append(self, name: str, data: bytes, keep: int) -> None:
        """Cut an unchanged file back to `keep` bytes, and add `data` to its end."""
        path, record = self.path_of(name), self._records[name]
        with naming_write_errors(path):
            kept = self._checksum(path)
            assert kept
            if kept[0] > keep:  # a checksum is the size, and then the CRC
                self._back_up_if_presumed(name)
                whole, kept = kept, _checksum_of(path, keep)
                self._record(name, _FileRecord([whole, kept], record.spare))
                os.truncate(path, keep)
            if not data:
                return
            grown = kept[0] + len(data), zlib.crc32(data, kept[1])
            self._record(name, _FileRecord([kept, grown], record.spare))
            try:
                with path.open("ab") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
            except OSError:
                os.truncate(path, keep)  # or the half row would be taken for the user's
                raise
            self._checked[path] = _signature(path), grown

    def remove(self, name: str) -> None:
        """Remove the file of this name if it is as evogait wrote it, or else say that it stays."""
        path = self.path_of(name)
        if self.is_unchanged(name):
            self._back_up_if_presumed(name)
            with naming_write_errors(path):
                path.unlink()
        elif os.path.lexists(path):
            self.say_left(path)
        if self._records.pop(name, None):
            self._save()

    def say_left(self, path: Path) -> None:
        """Tell the user, once, that this file of theirs stays."""
        self._say(f"{path} is not as evogait wrote it, so it is left as it is.")

    def _say(self, message: str) -> None:
        """Log a warning, unless this manifest has given the same one before."""
        if message not in self._mentioned:
            self._mentioned.add(message)
            log.warning("%s", message)

    def _user_edited_the_same(self, name: str, checksum: Checksum) -> bool:
        """Whether evogait last wrote this very content here, and the user has edited it since."""
        record = self._records.get(name)
        if not record or record.checksums[-1] != checksum or self.is_unchanged(name):
            return False
        return self._spare_path(name, record.spare).is_file()

    def _first_free_path(self, name: str, own: Path | None, checksum: Checksum) -> tuple[int, Path]:
        """The first of the name and its spares whose file is absent, evogait's own, or the same."""
        paths = ((spare, self._spare_path(name, spare)) for spare in itertools.count())
        return next(
            (spare, path)
            for spare, path in paths
            if path == own or not os.path.lexists(path) or self._checksum(path) == checksum
        )

    def _spare_path(self, name: str, spare: int) -> Path:
        """The name's path for 0, with `.new` before its ending for 1, and then `.new-2` on."""
        path = self.folder / name
        mark = ".new" if spare == 1 else f".new-{spare}"
        return path.with_stem(path.stem + mark) if spare else path

    def _back_up_if_presumed(self, name: str) -> None:
        """Keep a copy of a file that is only presumed to be evogait's, before it is changed."""
        if self._records[name].presumed:
            with naming_write_errors(self.folder / name):
                self.write(f"{BEFORE_UPGRADE}/{name}", (self.folder / name).read_bytes())
            self._say(
                "This folder has no record that would show your edits, as an earlier evogait kept"
                f" none. So each file that is replaced is kept in {self.folder / BEFORE_UPGRADE}."
            )

    def _checksum(self, path: Path) -> Checksum | None:
        """The checksum of the file that is there now. None if none can be read."""
        try:
            signature = _signature(path)
            if path in self._checked and self._checked[path][0] == signature:
                return self._checked[path][1]
            return _checksum_of(path, path.stat().st_size)
        except OSError:
            return None

    def _record(self, name: str, record: _FileRecord) -> None:
        """Record a write before it is made, so that a crash leaves no own file unrecorded."""
        self._records[name] = record
        self._save()

    def _save(self) -> None:
        """Write all the records to the manifest's own file, whole or not at all."""
        files = [{"name": name, **asdict(record)} for name, record in sorted(self._records.items())]
        text = json_text({"format": CURRENT["manifest"], "files": files})
        write_text(self._record_file, text + "\n")


def latest_path(folder: Path, name: str) -> Path:
    """Where to read the latest file of this name in a run's or a study's folder."""
    return Manifest(folder).path_of(name)


def set_damaged_aside(path: Path) -> None:
    """Rename a damaged file to NAME.damaged, or to NAME.damaged-2 and so on if that is taken."""
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    targets = (Path(f"{path}.damaged{ending}") for ending in endings)
    target = next(each for each in targets if not os.path.lexists(each))
    move(path, target)
    log.warning("The damaged %s is kept as %s.", path, target.name)


def _is_damaged(path: Path, new: bytes) -> bool:
    """Whether no person saved this file: it is `new` cut short, or binary in the place of text."""
    if not path.is_file():
        return False
    old = path.read_bytes()
    cut_short = len(old) < len(new) and new.startswith(old) and not old.endswith(b"\n")
    wide_text = old.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return cut_short or (b"\0" in old and b"\0" not in new and not wide_text)


def _signature(path: Path) -> object:
    """Something that changes whenever the file does."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _checksum_of(path: Path, size: int) -> Checksum:
    """The checksum of a file's first `size` bytes."""
    crc = 0
    with path.open("rb") as file:
        while block := file.read(min(_BLOCK, size - file.tell())):
            crc = zlib.crc32(block, crc)
    return size, crc


def _read_records(path: Path) -> dict[str, _FileRecord]:
    """The records by name. A missing or damaged manifest has none."""
    try:
        stored = dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError, RecursionError):
        return {}
    check_version(Document(stored, path), "manifest")
    with contextlib.suppress(LookupError, TypeError, ValueError, OverflowError):
        return {
            str(each["name"]): _FileRecord(
                [(int(size), int(crc)) for size, crc in each["checksums"]] or [_MATCHES_NO_FILE],
                int(each["spare"]),
                bool(each["presumed"]),
            )
            for each in stored["files"]
        }
    return {}
