"""Collects what an export's scenes share, so that it holds each only once."""

from PIL import Image

from storage.errors import first_line, printable
from storage.pictures import compact_data_url
from viewer.clip import Clip
from worlds.wasm.image import load_image
from worlds.wasm.module import module_for


class Assets:
    """Numbers the pictures, and the WebAssembly modules: one for each kind of controller."""

    def __init__(self) -> None:
        self.modules: list[bytes] = []
        self.pictures: list[str] = []  # as data: URLs
        self.problem = ""  # why a module could not be built
        self._numbers: dict[object, int | None] = {}

    @property
    def size(self) -> int:
        """Count their bytes, which is more than they take when packed."""
        return sum(map(len, [*self.modules, *self.pictures]))

    def module_number(self, clip: Clip) -> int | None:
        """Return the number of the module that runs this clip, or None if it cannot be built."""
        act = clip.simulator.controller.act
        if act not in self._numbers:
            try:
                module = module_for(load_image(clip.simulator, clip.genome, clip.trial))
            except Exception as error:  # numba's and LLVM's have no one base
                self._numbers[act], self.problem = None, printable(first_line(error)).rstrip(".")
            else:
                self._numbers[act] = len(self.modules)
                self.modules.append(module)
        return self._numbers[act]

    def picture_number(self, picture: Image.Image, most_bytes: int) -> int | None:
        """Return the number of a picture. A new one is shrunk to this many bytes."""
        key = picture.size, picture.tobytes()
        if key not in self._numbers:
            self._numbers[key] = len(self.pictures)
            self.pictures.append(compact_data_url(picture, most_bytes))
        return self._numbers[key]
