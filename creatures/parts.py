"""The parts of a body, as a creature file gives them: metres, kilograms, seconds and degrees."""

import math
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from storage.errors import InputError, quoted, suggest
from storage.schema import (
    AnyCase,
    Integer,
    Invalid,
    Name,
    Number,
    Point,
    Range,
    Section,
    one_of,
    sized,
)

SMALLEST = 1e-4  # m

Radius = Annotated[Number, Field(ge=SMALLEST, le=1e4)]
Gain = Annotated[Number, Field(ge=0, le=1e9)]
Strength = Annotated[Number, Field(gt=0, le=1e9)]
Degrees = Annotated[Number, Field(ge=-3600, le=3600)]
End = Annotated[Literal["from", "to"], AnyCase]
ENDS: tuple[End, End] = ("from", "to")


def _parse_colour(value: object) -> str:
    """A colour as a CSS name or a `#` code, in small letters. Raises `Invalid` for all else."""
    from PIL import ImageColor  # it is slow to import, and few files need it

    text = "".join(str(value).lower().split())
    if code := re.fullmatch(r"#?([0-9a-f]{6})|#([0-9a-f]{3})", text):
        return f"#{code[1] or code[2]}"
    if text not in ImageColor.colormap:
        advice = suggest(text, ImageColor.colormap, limit=6)
        raise Invalid(f'{quoted(value)} is no code like "#e8714a", and no CSS name; {advice}')
    return text


Colour = Annotated[str, BeforeValidator(_parse_colour)]


def _readable_picture(url: str) -> str:
    """The `data:` URL, if it holds a whole picture. Raises `Invalid` otherwise."""
    from storage.pictures import is_data_url, stored_picture  # few files need Pillow

    if not is_data_url(url):
        raise Invalid(f"{quoted(url)} has not been read; use evogait.load_creature")
    try:
        stored_picture(url)
    except InputError as error:
        raise Invalid(error.problem) from None
    return url


class Skin(Section):
    """A picture to wear. It changes no physics. A bare file name is short for its `image`."""

    origin: Point | None = None
    """The pixel at the creature's (0, 0), from the top left. Default: their bottoms line up."""
    pixels_per_metre: Annotated[Number, Field(ge=1e-3, le=1e7)] | None = None
    """Default: the drawing just covers what wears it."""
    keep_paper: bool | None = None
    """True leaves the background of a picture that has no see-through part. Default: it goes."""
    box: Annotated[tuple[Integer, ...], sized(4, "[0, 0, 640, 480]")] | None = None
    """Written by evogait: the left, top, right and bottom of the part of the file that it holds."""
    image: Annotated[str, AfterValidator(_readable_picture)] = Field(repr=False)
    """A picture's file, from this file's folder. Once read, the picture as a `data:` URL."""

    @model_validator(mode="before")
    @classmethod
    def _from_bare_name(cls, data: Any) -> Any:
        return {"image": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _box_has_room(self) -> Self:
        if self.box and not all(0 <= self.box[i] < self.box[i + 2] <= 1e9 for i in (0, 1)):
            raise Invalid("must run from the top left to the bottom right, in pixels", "box")
        return self


class Bind(Section):
    """Where a link lay on its picture, before it was posed or stretched."""

    from_: Point = Field(alias="from")
    """Its `from`, m."""
    to: Point
    """Its `to`, m."""


class Shape(Section):
    """One more capsule on a link."""

    from_: Point = Field(alias="from")
    """One end, m."""
    to: Point
    """The other end, m. The same point makes a disc."""
    radius: Radius | None = None
    """m. Default: the link's."""


class Link(Section):
    """A rigid capsule."""

    name: Name
    """What joints and sensors call it."""
    from_: Point = Field(alias="from")
    """One end, as drawn, m."""
    to: Point
    """The other end, m."""
    mass: Annotated[Number, Field(gt=0, le=1e6)] | None = None
    """kg. Default: 2 kg for each metre, or 0.4 for a wing."""
    radius: Radius | None = None
    """m. Default: 7% of the mean link length."""
    friction: Annotated[Number, Field(ge=0, le=10)] = 1.0
    """Multiplied by the ground's."""
    fragile: bool | None = None
    """True: the creature has fallen when this link touches the ground. False: it may always touch.

    Default: it may touch, unless `task.feet_only` says otherwise.
    """
    heel: End | None = None
    """`from` or `to`: that end is part of the foot, and may touch though the link is fragile."""
    shapes: Annotated[tuple[Shape, ...], Field(max_length=20)] = ()
    """Further capsules that move with it."""
    centre: Point | None = None
    """Centre of mass, as drawn, m. Default: from its shapes."""
    inertia: Annotated[Number, Field(ge=1e-15, le=1e12)] | None = None
    """Moment of inertia about its centre of mass, kg·m². Default: from its shapes."""
    width: Radius | None = None
    """Its size into the screen, for drag, m. Default: its diameter, or 7 lengths for a wing."""
    wing: bool | None = None
    """True makes it a flat plate that gives lift. Its length is the chord, and `width` the span."""
    layer: Annotated[Integer, Field(ge=-9, le=9)] | None = None
    """For drawing only: below 0 is a far limb, above 0 a near one. Default: guessed."""
    colour: Colour | None = None
    """For drawing only. Default: a shade of the creature's."""
    eye: End | None = None
    """For drawing only: `from` or `to` puts an eye near that end. It senses nothing."""
    bind: Bind | None = None
    """Written by evogait: where it lay on the picture that it wears. Default: where it is."""
    skin: Skin | None = None
    """A picture of its own, worn whole in the place of its part of the creature's."""

    @model_validator(mode="after")
    def _has_substance(self) -> Self:
        """Refuse a link with no size or next to no mass, and a wing with no length."""
        if self.length < SMALLEST and self.radius is None:
            raise Invalid("is the same point as 'from'; move it, or give a radius for a disc", "to")
        if self.wing and self.length < SMALLEST:
            raise Invalid("a disc cannot be a wing; set 'from' and 'to' apart", "wing")
        if self.mass is not None and self.mass < 1e-6:
            raise Invalid(f"must be at least 1e-06 kg, got {self.mass:g}", "mass")
        return self

    @property
    def length(self) -> float:
        return math.dist(self.from_, self.to)

    def end(self, which: str) -> tuple[float, float]:
        """The point that is its `from` or its `to`, as drawn, m."""
        return self.from_ if which == "from" else self.to


class Spring(Section):
    """A passive spring and damper in a joint."""

    ks: Gain = 0.0
    """Stiffness, N·m/°."""
    kd: Gain = 0.0
    """Damping, N·m·s/°."""
    rest: Degrees | None = None
    """The angle that it pulls towards, °. Default: the joint's `angle`."""


class Joint(Section):
    """A hinge. Its angle grows as the child turns counter-clockwise on the parent."""

    name: Name | None = None
    """Default: the child's name, or PARENT-CHILD if it closes a loop."""
    parent: Name
    """A link."""
    child: Name
    """A link. If other joints already connect it to the parent, this one closes a loop."""
    at: Point | None = None
    """Where it is, as drawn, m. Default: the child's `from`, or where a loop's links meet."""
    angle: Degrees = 0.0
    """What it reads as drawn, °."""
    limits: Range | None = None
    """Least and greatest angle, °. Equal values make it rigid. Default: it turns freely."""
    spring: Spring | None = None
    """A passive spring. A joint with one gets no actuator by default."""

    @model_validator(mode="after")
    def _drawn_within_limits(self) -> Self:
        """Refuse a joint whose drawn angle is outside its limits."""
        if self.limits and not self.limits[0] <= self.angle <= self.limits[1]:
            problem = (
                f"the joint reads {self.angle:g}° as drawn, outside these limits;"
                " widen them, or set its 'angle'"
            )
            raise Invalid(problem, "limits")
        return self

    @property
    def label(self) -> str:
        """The name that it goes by: its own, or else its child's."""
        return self.name or self.child

    @property
    def rigid(self) -> bool:
        """Whether its limits are equal, so that it cannot turn."""
        return self.limits is not None and self.limits[0] == self.limits[1]


class AngularActuator(Section):
    """A motor in a joint: a PD servo, or a source of torque, as the controller needs."""

    type: Literal["angular"] = "angular"
    """The default."""
    joint: Name
    """The joint that it turns."""
    range: Range | None = None
    """The angles that a controller may ask for, °. Default: the limits, or 60° each way."""
    ks: Gain | None = None
    """Servo stiffness, N·m/°. Default: sized from the body."""
    kd: Gain | None = None
    """Damping, N·m·s/°. Default: sized from the body."""
    torque_kd: Gain | None = None
    """Damping under `sine`, `mlp` and Gymnasium, which give torques, N·m·s/°. Default: `kd`."""
    max_torque: Strength | None = None
    """Peak torque, N·m. Default: sized from the body."""

    @property
    def label(self) -> str:
        return self.joint


class SpeedActuator(Section):
    """A motor that holds a speed, for a wheel or a crank. Any controller sets that speed."""

    type: Literal["speed"] = "speed"
    """Selects this kind."""
    joint: Name
    """The joint that it turns, which must have no limits."""
    range: Range | None = None
    """The speeds that a controller may ask for, °/s. Below 0 rolls towards +x. Default: sized."""
    max_torque: Strength | None = None
    """Peak torque, N·m. Default: sized from the body."""

    @property
    def label(self) -> str:
        return self.joint


class LinearActuator(Section):
    """A piston, or muscle, between points on two links."""

    type: Literal["linear"] = "linear"
    """Selects this kind."""
    name: Name
    """What length sensors call it."""
    parent: Name
    """The link that holds `from`."""
    child: Name
    """The link that holds `to`."""
    from_: Point | None = Field(None, alias="from")
    """As drawn, m. Default: the parent's middle."""
    to: Point | None = None
    """As drawn, m. Default: the child's middle."""
    range: Range | None = None
    """The lengths that a controller may ask for, m. Default: within 30% of its drawn length."""
    ks: Gain | None = None
    """Servo stiffness, N/m. Default: sized from the body."""
    kd: Gain | None = None
    """Damping, N·s/m. Default: sized from the body."""
    max_force: Strength | None = None
    """Peak force, N. Default: 3 times the creature's weight."""

    @property
    def label(self) -> str:
        return self.name


class TouchSensor(Section):
    """On while a link's end is on the ground."""

    type: Literal["touch"] = "touch"
    """Selects this kind."""
    link: Name
    """The link that carries it."""
    end: End = "to"
    """`from` or `to`."""

    @property
    def label(self) -> str:
        return f"touch {self.link}.{self.end}"


class AngleSensor(Section):
    """On while a joint's angle is within a range."""

    type: Literal["angle"] = "angle"
    """Selects this kind."""
    joint: Name
    """The joint that it reads."""
    range: Range
    """°. A joint with no limits reads from −180 to 180."""

    @property
    def label(self) -> str:
        return f"angle {self.joint} {self.range[0]:g}..{self.range[1]:g}"


class LengthSensor(Section):
    """On while a linear actuator's length is within a range."""

    type: Literal["length"] = "length"
    """Selects this kind."""
    actuator: Name
    """The linear actuator that it reads."""
    range: Range
    """m."""

    @property
    def label(self) -> str:
        return f"length {self.actuator} {self.range[0]:g}..{self.range[1]:g}"


class EyeSensor(Section):
    """On while the target's bearing is within a range. With no target it sees the way ahead, +x."""

    type: Literal["eye"] = "eye"
    """Selects this kind."""
    link: Name
    """The link that carries it."""
    end: End = "to"
    """It sits at this end, and looks out along the link."""
    range: Range
    """° counter-clockwise from where it looks, from −180 to 180."""

    @property
    def label(self) -> str:
        return f"eye {self.link} {self.range[0]:g}..{self.range[1]:g}"


class GroundSensor(Section):
    """On while the ground's greatest rise or drop in a stretch ahead is within a range."""

    type: Literal["ground"] = "ground"
    """Selects this kind."""
    link: Name
    """The link that carries it."""
    ahead: Range
    """The stretch that it watches, m along x from the link's centre of mass. Below 0 is behind."""
    range: Range | None = None
    """m over the ground around the link. Default: any rise of over 3% of the body's length."""

    @property
    def label(self) -> str:
        return f"ground {self.link} {self.ahead[0]:g}..{self.ahead[1]:g}"


class Anatomy(Section):
    """Which links are the trunk, limbs and feet. What is left out is found from the drawing."""

    trunk: Name | None = None
    """The link that the limbs hang from, and whose lean counts."""
    limbs: tuple[Name, ...] | None = None
    """The first link of each limb. All that lies beyond it, seen from the trunk, belongs to it."""
    feet: tuple[Name, ...] | None = None
    """The links that it walks or rolls on."""
    pairs: tuple[Annotated[tuple[Name, ...], Field(min_length=2, max_length=2)], ...] | None = None
    """Limbs that mirror each other, each named by any of its links, the far side first."""


ACTUATORS: dict[str, type[Section]] = {
    "angular": AngularActuator,
    "speed": SpeedActuator,
    "linear": LinearActuator,
}
SENSORS: dict[str, type[Section]] = {
    "touch": TouchSensor,
    "angle": AngleSensor,
    "length": LengthSensor,
    "eye": EyeSensor,
    "ground": GroundSensor,
}
Actuator = Annotated[
    AngularActuator | SpeedActuator | LinearActuator, one_of(ACTUATORS, default="angular")
]
Sensor = Annotated[
    TouchSensor | AngleSensor | LengthSensor | EyeSensor | GroundSensor, one_of(SENSORS)
]
