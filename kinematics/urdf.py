"""Reads the kinematics of a URDF file. Meshes, inertias and simulator settings are skipped."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.parsers import expat

from kinematics.rotations import quaternion_from_euler, unit_quaternion
from kinematics.skeleton import MOVING, Mimic, Skeleton, SkeletonJoint
from kinematics.solvers.spatial import Pose, Vector
from storage.errors import InputError, quoted, suggest
from storage.schema import Invalid, parse_number
from storage.text import read_text

log = logging.getLogger("evogait")
MOST_BYTES = 20_000_000
_LARGEST = 1e9  # m or rad; as a limit, anything beyond it stands for none
_KINDS = (*MOVING, "fixed", "floating", "planar")
_VERSIONS = ("1.0", "1.1", "1.2")
_XACRO = "this is a xacro template, not URDF; expand it first: xacro FILE > robot.urdf"


@dataclass
class _Element:
    """An XML element that knows its file and line, so that a message can point to it."""

    tag: str
    attributes: dict[str, str]
    file: Path
    line: int
    children: list["_Element"] = field(default_factory=list)

    def error(self, problem: str) -> InputError:
        return InputError(f"<{self.tag}> {problem}", file=self.file, line=self.line)

    def warn(self, problem: str) -> None:
        log.warning("%s", self.error(problem))

    def all(self, tag: str) -> list["_Element"]:
        """Return the direct children with this tag."""
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "_Element":
        """Return the first child with this tag, or an empty one, which gives the defaults."""
        return next(iter(self.all(tag)), _Element(tag, {}, self.file, self.line))

    def text(self, name: str) -> str:
        """Return a required attribute, and refuse one that is still a xacro expression."""
        text = self.attributes.get(name, "").strip()
        if not text:
            raise self.error(f'is missing, or lacks {name}="…"')
        if "${" in text or "$(" in text:
            raise InputError(_XACRO, file=self.file, line=self.line)
        return text

    def numbers(self, name: str, *default: float, largest: float = _LARGEST) -> tuple[float, ...]:
        """Parse an attribute into `len(default)` numbers, or return `default` if it is absent."""
        if not self.attributes.get(name, "").strip():
            return default
        words = self.text(name).split()
        try:
            if len(words) != len(default):
                raise Invalid(f"expected {len(default)}, separated by spaces")
            numbers = tuple(_number(word) for word in words)
            if any(abs(number) > largest for number in numbers):
                raise Invalid(f"must be within ±{largest:g}")
        except Invalid as error:
            raise self.error(
                f"has bad numbers in {name}={quoted(self.text(name))}: {error}"
            ) from None
        return numbers


def _number(word: str) -> float:
    return float(word) if word.lower() in ("inf", "+inf", "-inf") else parse_number(word)


def read_urdf(path: Path) -> Skeleton:
    """Read a URDF file as a skeleton."""
    robot = _parse(path)
    if robot.tag != "robot":
        raise robot.error("is not <robot>, so this is not a URDF file")
    links: dict[str, _Element] = {}
    for link in robot.all("link"):
        if links.setdefault(link.text("name"), link) is not link:
            raise link.error(f"{quoted(link.text('name'))} is given twice; rename one")
    if not links:
        raise robot.error("has no <link>")
    # Only the robot's own children: <transmission> and <gazebo> hold <joint> tags too.
    elements, version = robot.all("joint"), _version(robot)
    for parent in (element.one("parent") for element in elements):
        if "world" not in links and parent.attributes.get("link") == "world":
            parent.warn("names 'world', which is no <link>; it is taken as the root")
            links = {"world": parent} | links
    _warn_of_early_quaternions([element.one("origin") for element in elements], version)
    joints = tuple(_joint(element, links, version) for element in elements)
    children = {joint.child for joint in joints}
    roots = [name for name in links if name not in children] or list(links)[:1]
    if len(roots) > 1:
        problem = f"{quoted(roots[1])} is not joined to {quoted(roots[0])}; add a joint"
        raise links[roots[1]].error(problem)
    name, names = robot.attributes.get("name") or path.stem, {joint.name for joint in joints}
    joints = tuple(_without_stray_mimic(joint, names) for joint in joints)
    skeleton = Skeleton(name, roots[0], joints, file=path)
    for joint in joints:
        if joint.fault:
            problem = f"cannot be part of a chain: it {joint.fault}"
            log.warning("%s", skeleton.error(joint, problem))
    return skeleton


def _version(robot: _Element) -> str:
    """Return the file's URDF version. An unknown one gets a warning, and is read as the first."""
    version = robot.attributes.get("version", _VERSIONS[0]).strip()
    if version not in _VERSIONS:
        robot.warn(f"has the unknown version {quoted(version)}; it is read as {_VERSIONS[0]}")
        return _VERSIONS[0]
    return version


def _warn_of_early_quaternions(origins: list[_Element], version: str) -> None:
    """Warn if an origin has `quat_xyzw` in a version of URDF where ROS would ignore it."""
    early = [origin for origin in origins if "quat_xyzw" in origin.attributes]
    if early and version < "1.1":
        early[0].warn(
            'has quat_xyzw, which ROS ignores without <robot version="1.1">;'
            " here it counts wherever there is no rpy"
        )


def _without_stray_mimic(joint: SkeletonJoint, names: set[str]) -> SkeletonJoint:
    """Turn a mimic of a joint that does not exist into a fault of the mimicking joint alone.

    A gripper's mimic of a joint that was renamed must not keep the arm from being solved.
    """
    if not joint.mimic or joint.mimic.joint in names:
        return joint
    hint = suggest(joint.mimic.joint, sorted(names - {joint.name}))
    fault = f"mimics {quoted(joint.mimic.joint)}, which is no joint; {hint}"
    return replace(joint, mimic=None, fault=fault)


def _parse(path: Path) -> _Element:
    """Parse a file's XML, and return its root element.

    It uses expat, since ElementTree keeps no line numbers and refuses the undeclared prefixes of
    old robots.
    """
    whole = read_text(path, MOST_BYTES)
    text = whole.lstrip()
    if not text:
        raise InputError("the file is empty", file=path)
    skipped = whole[: len(whole) - len(text)].count("\n")
    parser = expat.ParserCreate()
    open_elements = [_Element("", {}, path, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        """Add an element that opens to its parent, with its line. Refuses xacro's tags."""
        element = _Element(tag, attributes, path, parser.CurrentLineNumber + skipped)
        if tag.startswith("xacro:"):
            raise InputError(_XACRO, file=path, line=element.line)
        if len(open_elements) <= 3:  # nothing deeper is read
            open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_entity(*_: object) -> None:
        line = parser.CurrentLineNumber + skipped
        raise InputError("XML entities are not supported; write them out", file=path, line=line)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        problem = f"not valid XML: {expat.ErrorString(error.code)}"
        raise InputError(problem, file=path, line=error.lineno + skipped) from None
    return open_elements[0].children[0]


def _joint(element: _Element, links: dict[str, _Element], version: str) -> SkeletonJoint:
    """Build a joint from its <joint> element."""
    name, kind = element.text("name"), element.text("type").lower()
    if kind not in _KINDS:
        raise element.error(f"has the unknown type {quoted(kind)}; {suggest(kind, _KINDS)}")
    parent, child = (_link(element.one(tag), links) for tag in ("parent", "child"))
    origin = _origin(element.one("origin"), version)
    joint = SkeletonJoint(name, kind, parent, child, origin, line=element.line)
    if kind not in MOVING:
        return joint
    limit = element.one("limit")
    lower, upper = -math.inf, math.inf
    if kind != "continuous":
        lower, upper = _limits(limit, name, kind, version)
    return replace(
        joint,
        axis=_axis(element.one("axis")),
        lower=lower,
        upper=upper,
        velocity=_rate(limit, "velocity"),
        acceleration=min(_rate(limit, "acceleration"), _rate(limit, "deceleration")),
        mimic=_mimic(element.one("mimic")) if element.all("mimic") else None,
        caveats=tuple(_caveats(element, lower, upper)),
    )


def _caveats(joint: _Element, lower: float, upper: float) -> Iterator[str]:
    """Yield a warning for each limit of a joint that the solvers do not keep as it is written."""
    limit, safety = joint.one("limit"), joint.one("safety_controller")
    if _rate(limit, "acceleration") != _rate(limit, "deceleration") < math.inf:
        yield "has a deceleration limit of its own; paths keep to the lower limit both ways"
    if _rate(limit, "jerk") < math.inf:
        yield "has a jerk limit, which paths do not keep to"
    (soft_lower,) = safety.numbers("soft_lower_limit", lower, largest=math.inf)
    (soft_upper,) = safety.numbers("soft_upper_limit", upper, largest=math.inf)
    if upper - lower < math.inf and (soft_lower > lower or soft_upper < upper):
        yield "has narrower soft limits in <safety_controller>; answers keep only to <limit>"


def _link(element: _Element, links: dict[str, _Element]) -> str:
    """Return the link that a <parent> or <child> names, having checked that it exists."""
    name = element.text("link")
    if name not in links:
        raise element.error(f"names {quoted(name)}, which is no link; {suggest(name, links)}")
    return name


def _origin(element: _Element, version: str) -> Pose:
    """Read an <origin> as a pose, from its xyz and its rpy or quat_xyzw."""
    x, y, z = element.numbers("xyz", 0.0, 0.0, 0.0)
    forms = {"rpy", "quat_xyzw"} & element.attributes.keys()
    if len(forms) > 1 and version >= "1.1":
        raise element.error("has both rpy and quat_xyzw; remove one")
    if forms != {"quat_xyzw"}:
        return (x, y, z), quaternion_from_euler(element.numbers("rpy", 0.0, 0.0, 0.0))
    *imaginary, w = element.numbers("quat_xyzw", 0.0, 0.0, 0.0, 1.0)
    try:
        return (x, y, z), unit_quaternion((w, *imaginary))
    except InputError:
        raise element.error("has a zero quaternion; for no rotation, write 0 0 0 1") from None


def _axis(element: _Element) -> Vector:
    """Read an <axis> as a unit vector, which is x by default."""
    x, y, z = element.numbers("xyz", 1.0, 0.0, 0.0)
    size = math.hypot(x, y, z)
    if size < 1e-9:
        raise element.error("is zero, so the joint has no direction to move in")
    return x / size, y / size, z / size


def _limits(limit: _Element, name: str, kind: str, version: str) -> tuple[float, float]:
    """Read a joint's lower and upper limits. A huge one stands for none."""
    if not limit.attributes:
        raise limit.error(f"is missing from {quoted(name)}; a {kind} joint needs lower and upper")
    if version >= "1.2" and not {"lower", "upper"} <= limit.attributes.keys():
        raise limit.error(f"of {quoted(name)} needs both lower and upper in URDF {version}")
    lower, upper = (limit.numbers(key, 0.0, largest=math.inf)[0] for key in ("lower", "upper"))
    if lower > upper or lower > _LARGEST or upper < -_LARGEST:
        raise limit.error(f"leaves no room between lower={lower:g} and upper={upper:g}")
    return lower if lower > -_LARGEST else -math.inf, upper if upper < _LARGEST else math.inf


def _rate(limit: _Element, name: str) -> float:
    """Read a limit on a rate, such as velocity, which is infinite if there is none.

    Exporters write 0 or −1 where they know no limit.
    """
    (rate,) = limit.numbers(name, 0.0, largest=math.inf)
    return rate if rate > 0 else math.inf


def _mimic(element: _Element) -> Mimic:
    """Read a <mimic>: the joint that is followed, the multiplier and the offset."""
    numbers = (*element.numbers("multiplier", 1.0), *element.numbers("offset", 0.0))
    return Mimic(element.text("joint"), *numbers)
