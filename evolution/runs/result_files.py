"""The files that hold a run's results: its champion, its other gaits and its zoo."""

import dataclasses
import itertools
import logging
from collections.abc import Sequence
from pathlib import Path

from evolution.champion import Champion
from evolution.runs.input_files import read_champion
from evolution.runs.zoo import ZooMember, read_zoo, zoo_table
from storage.errors import InputError
from storage.manifest import Manifest
from storage.run_layout import CHAMPION, ZOO, ZOO_TABLE
from storage.writing import naming_write_errors

log = logging.getLogger("evogait")
_OTHER_GAITS = r"gait-\d+\.json"
_ZOO_MEMBERS = rf"{ZOO}/[^/\\]+\.json"


class ResultFiles:
    """Reads and writes the results in a run's folder, and leaves the user's files there alone."""

    def __init__(self, manifest: Manifest) -> None:
        self._manifest, self._folder = manifest, manifest.folder

    def read_champions(self) -> tuple[Champion, ...]:
        """The champion and the other gaits. Empty, with a warning, if one cannot be read."""
        others, recorded = map(_gait_file, itertools.count(2)), self._manifest.names(_OTHER_GAITS)
        names = [CHAMPION, *itertools.takewhile(lambda name: name in recorded, others)]
        try:
            return tuple(read_champion(self._manifest.path_of(name)) for name in names)
        except InputError as error:
            log.warning("%s. It will be made again.", error)
            return ()

    def read_zoo(self) -> tuple[ZooMember, ...] | None:
        """The zoo of a run that has one. None, with a warning, if it cannot be read."""
        try:
            if not self._manifest.path_of(ZOO_TABLE).exists():
                raise InputError("this file is missing", file=self._folder / ZOO_TABLE)
            return read_zoo(self._folder)
        except InputError as error:
            log.warning("%s. It will be made again.", error)
            return None

    def write_champions(self, champions: Sequence[Champion]) -> None:
        """Write the first as champion.json, and the other gaits as gait-2.json and so on."""
        names = [CHAMPION, *map(_gait_file, range(2, len(champions) + 1))]
        for name, champion in zip(names, champions, strict=True):
            self._manifest.write(name, champion.text().encode())
        self._remove_others(_OTHER_GAITS, names)

    def write_zoo(self, zoo: Sequence[ZooMember]) -> tuple[ZooMember, ...]:
        """Write each member to zoo/, and their table. Returns them, named as their files are."""
        names, written = [f"{ZOO}/{member.name}.json" for member in zoo], []
        for name, member in zip(names, zoo, strict=True):
            path = self._manifest.write(name, member.champion.text().encode())
            written.append(dataclasses.replace(member, name=path.stem))
        self._remove_others(_ZOO_MEMBERS, names)
        self.write_zoo_table(written)
        return tuple(written)

    def write_zoo_table(self, zoo: Sequence[ZooMember]) -> None:
        self._manifest.write(ZOO_TABLE, zoo_table(zoo).encode())

    def copy_to(self, subfolder: str) -> None:
        """Copy the results as they stand, edited or not, into a folder within the run's."""
        manifest = self._manifest
        sources = {name: manifest.path_of(name) for name in (CHAMPION, ZOO_TABLE)}
        sources |= {name: manifest.path_of(name) for name in manifest.names(_OTHER_GAITS)}
        members = map(manifest.path_of, manifest.names(_ZOO_MEMBERS))
        sources |= {f"{ZOO}/{path.name}": path for path in members}  # as the table names them
        for name, path in sources.items():
            if path.is_file():
                with naming_write_errors(path):
                    manifest.write(f"{subfolder}/{name}", path.read_bytes())

    def remove(self) -> None:
        """Remove the results that are as evogait wrote them."""
        self._remove_others(f"{CHAMPION}|{ZOO_TABLE}|{_OTHER_GAITS}|{_ZOO_MEMBERS}", kept=())

    def say_what_is_the_users(self) -> None:
        """Name each file among the results that the user has made or changed."""
        manifest = self._manifest
        own = {manifest.path_of(n) for n in manifest.names(".*") if manifest.is_unchanged(n)}
        for pattern in (CHAMPION, ZOO_TABLE, "gait-*.json", f"{ZOO}/*.json"):
            found: set[Path] = set(self._folder.glob(pattern))
            for path in sorted(found - own):
                manifest.say_left(path)

    def _remove_others(self, pattern: str, kept: Sequence[str]) -> None:
        """Have the manifest remove its files whose names match this regex, except those `kept`."""
        for name in self._manifest.names(pattern):
            if name not in kept:
                self._manifest.remove(name)


def _gait_file(number: int) -> str:
    return f"gait-{number}.json"
