"""Rewriting the forms of MJCF that MuJoCo once read, so that today's MuJoCo can compile them."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, tostring
from xml.parsers import expat

import mujoco

from storage import limits
from storage.errors import InputError
from storage.text import read_text

_RETIRED = {
    "compiler": ("convexhull",),
    "option": ("apirate", "collision", "impedance", "mpr_iterations", "mpr_tolerance", "reference"),
    "flag": ("sensornoise",),
    "camera": ("orthographic",),
}
_APPEARANCE = ("visual", "light", "texture", "material", "skin")
_PLACEMENT = ("pos", "quat", "axisangle", "euler", "xyaxes", "zaxis")
_NUMERIC = (
    *_PLACEMENT,
    *("fromto", "size", "axis", "mass", "density", "diaginertia", "friction", "range", "ref"),
    *("stiffness", "springref", "damping", "armature", "gear", "ctrlrange", "forcerange"),
)
_FRACTION = re.compile(r"(?<!\S)([-+]?(?:\d+\.?\d*|\.\d+))/(\d+\.?\d*|\.\d+)(?!\S)")
# MuJoCo's own parser allows "--" in a comment, and a declaration anywhere.
_ASIDE = re.compile(r"<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^>]*>", re.DOTALL)


class Rewritten:
    """A model with its includes written in, in today's MJCF. `notes` says what was changed."""

    def __init__(self, path: Path) -> None:
        """Read the file at `path`, and rewrite whatever today's MuJoCo would refuse."""
        self._path, self._files = path, {path.resolve()}
        self._origins: dict[Element, tuple[Path, int]] = {}
        self._root = self._read(path)
        self._drop_appearance()
        self._name_main_class()
        self.notes = [
            *self._localise(),
            *self._work_out_fractions(),
            *self._rename_options(),
            *self._drop_retired(),
        ]

    def xml(self) -> bytes:
        """The model as XML. Each element starts a line, so that `origin` can trace an error."""
        for element in self._root.iter():
            element.text = "\n"
        return tostring(self._root, encoding="unicode").encode()

    def origin(self, line: int) -> tuple[Path, int | None]:
        """The user's file and line for a line of `xml`."""
        for number, element in enumerate(self._root.iter(), 1):
            if number == line and element in self._origins:
                return self._origins[element]
        return self._path, None

    def _read(self, path: Path) -> Element:
        """Parse a file with its includes written in, and note each element's file and line."""
        text = _ASIDE.sub(lambda it: "\n" * it[0].count("\n"), read_text(path, limits.JSON_BYTES))
        parser, builder = expat.ParserCreate(), TreeBuilder()

        def start(tag: str, attributes: dict[str, str]) -> None:
            self._origins[builder.start(tag, attributes)] = path, parser.CurrentLineNumber

        parser.StartElementHandler, parser.EndElementHandler = start, builder.end
        try:
            parser.Parse(text, True)
        except expat.ExpatError as error:
            problem = f"MuJoCo cannot compile it: {expat.ErrorString(error.code)}"
            raise InputError(problem, file=path, line=error.lineno) from None
        root = builder.close()
        for parent in list(root.iter()):
            parent[:] = [part for child in parent for part in self._included(child, path)]
        return root

    def _included(self, element: Element, within: Path) -> list[Element]:
        """The elements that an `<include>` stands for, or else the element itself.

        MuJoCo looks beside the main file first, and then beside the one that includes.
        """
        if element.tag != "include" or not (name := element.get("file")):
            return [element]
        places = [folder / name for folder in (self._path.parent, within.parent)]
        path = next((place for place in places if place.exists()), places[0])
        if path.resolve() in self._files:
            line = self._origins[element][1]
            raise InputError(f"{name} is included twice", file=within, line=line)
        self._files.add(path.resolve())
        return list(self._read(path))

    def _drop_appearance(self) -> None:
        """Remove lights, textures and the like: a creature needs none, and they changed most."""
        for element in list(self._root.iter()):
            element[:] = [child for child in element if child.tag not in _APPEARANCE]
            element.attrib.pop("material", None)

    def _name_main_class(self) -> None:
        """Rename the outermost default class to `main`. It once took any name."""
        names = {default.get("class") for default in self._root.findall("default")} - {None}
        for element in self._root.iter():
            for key in ("class", "childclass"):
                if element.get(key) in names:
                    element.set(key, "main")

    def _localise(self) -> Iterator[str]:
        """Rewrite a model that has global coordinates, by taking away its bodies' placements.

        If every body's frame is the world's, global coordinates are local ones too.
        """
        if self._take("compiler", "coordinate") == "global":
            for body in self._root.iter("body"):
                for key in _PLACEMENT:
                    body.attrib.pop(key, None)
            yield "Global coordinates, which MuJoCo no longer reads, rewritten as local ones"

    def _work_out_fractions(self) -> Iterator[str]:
        """Replace each fraction such as 1/3 with its value, and yield a note if there were any."""
        found: dict[str, None] = {}

        def quotient(fraction: re.Match[str]) -> str:
            if not float(fraction[2]):
                return fraction[0]
            found[fraction[0]] = None
            return repr(float(fraction[1]) / float(fraction[2]))

        for element in self._root.iter():
            for key, value in element.items():
                if key in _NUMERIC:
                    element.set(key, _FRACTION.sub(quotient, value))
        if found:
            yield f"Fractions worked out, where old MuJoCo stopped at the slash: {', '.join(found)}"

    def _rename_options(self) -> Iterator[str]:
        """Rewrite the options that MuJoCo has renamed, and yield a note for each."""
        if hasattr(mujoco.mjtDisableBit, "mjDSBL_SPRING") and (
            passive := self._take("option/flag", "passive")
        ):
            SubElement(SubElement(self._root, "option"), "flag", spring=passive, damper=passive)
            yield "The retired flag 'passive' read as 'spring' and 'damper'"
        if hasattr(mujoco, "mjtMeshInertia") and (
            self._take("compiler", "exactmeshinertia") == "true"
        ):
            for mesh in self._root.iterfind("asset/mesh"):
                mesh.attrib.setdefault("inertia", "exact")
            yield "The retired option 'exactmeshinertia' given to each mesh"

    def _drop_retired(self) -> Iterator[str]:
        """Remove the options that MuJoCo no longer has, and yield a note if there were any."""
        dropped = [
            f'{key}="{value}"'
            for tag, keys in _RETIRED.items()
            for key in keys
            if (value := self._take(f".//{tag}", key)) is not None
        ]
        if dropped:
            yield f"Options that MuJoCo has retired, ignored: {', '.join(dropped)}"

    def _take(self, where: str, key: str) -> str | None:
        """Remove an attribute from every such element. The last value is the one that counts."""
        holders = [element for element in self._root.iterfind(where) if key in element.attrib]
        values = [element.attrib.pop(key) for element in holders]
        return values[-1] if values else None
