"""Holds a gait's name and measures, and puts them in words."""

from dataclasses import dataclass, field

_LISTED = 8  # feet, joints or links in a line or a block of text
_NOTABLE = 0.005  # a share of the time that does not round to nothing


@dataclass(frozen=True)
class Foot:
    """Holds the measures of one foot in a gait."""

    duty: float
    """Its share of the time on the ground."""
    slip: float | None
    """How far its touching point slides, over how far the body goes. None if that is nowhere."""
    lift: float
    """How high its lowest point gets over the ground in a typical stride, m."""
    phase: float | None
    """When it lands, in strides after the first foot, from 0 to 1. None if it takes no steps."""
    ahead: float | None
    """The share of the time that it leads its twin. None if it has none."""
    footfalls: float | None
    """How often it lands in a stride, bounces and scuffs apart. None if there is no stride."""

    def __str__(self) -> str:
        return _listed(
            ("duty {:.2f}", self.duty),
            ("slip {:.2f}", self.slip),
            ("lift {:.3f} m", self.lift),
            ("phase {:.2f}", None if self.phase is None else round(self.phase, 2) % 1),
            ("ahead {:.0%}", self.ahead),
        )


@dataclass(frozen=True)
class Gait:
    """Describes how a creature moves once it has got going. What cannot be measured is None."""

    name: str
    """walk, run, hop, skip, trot, pace, canter, gallop, bound, roll, crawl, swim, fly or glide;
    or for a body that has no gait, stand, drift or fall."""
    speed: float
    """Along the ground or through the water, whichever way it goes, m/s."""
    stride_length: float | None
    """m."""
    stride_rate: float | None
    """Hz."""
    regularity: float | None
    """1 if each stride is just like the last, and 0 if it is no more so than any other moment."""
    froude: float | None
    """speed² / (gravity × hip height). None without weight, and on the wing."""
    flight: float | None
    """The share of the time with nothing on the ground. None in water."""
    lean: float
    """The trunk's mean angle from its drawn pose, either way, °."""
    greatest_lean: float
    feet: dict[str, Foot]
    """One for each leg, from the back to the front. Empty in water and on the wing."""
    swings: dict[str, float]
    """The range that each joint covers in a typical stride, °, unless it goes round."""
    other_contacts: dict[str, float]
    """The share of the time on the ground, for each link that is no foot and touches it."""
    turns: dict[str, float] = field(default_factory=dict)
    """For each joint that goes round, its turns in a second. Below 0 is clockwise."""

    def __repr__(self) -> str:
        return f"<Gait: {self}>"

    def __str__(self) -> str:
        if self.name in ("stand", "drift", "fall"):
            return self.name
        on_the_ground = self.name not in ("fly", "glide")
        return _listed(
            ("{}", self.name),
            ("stride {:.2f} m", self.stride_length),
            ("{:.2f} Hz", self.stride_rate),
            ("Froude {:.2f}", self.froude),
            ("flight {:.0%}", self.flight if on_the_ground else None),
        )

    def details(self) -> list[str]:
        """Write a line for each foot, and a few for the rest of the body."""
        lines = [f"{name}: {foot}" for name, foot in self.feet.items()]
        if len(lines) > _LISTED:
            lines[_LISTED - 1 :] = [f"and {len(lines) - _LISTED + 1} more feet"]
        if others := {k: share for k, share in self.other_contacts.items() if share >= _NOTABLE}:
            lines.append(f"{'also ' * bool(self.feet)}on the ground: {_named(others, '{:.0%}')}")
        if swings := {joint: swing for joint, swing in self.swings.items() if swing >= 1}:
            lines.append(f"swings: {_named(swings, '{:.0f}°')}")
        if self.turns:
            lines.append(f"turns a second: {_named(self.turns, '{:.2f}')}")
        whole = ("lean {:.0f}°", self.lean), ("at most {:.0f}°", self.greatest_lean)
        return [*lines, _listed(*whole, ("regularity {:.2f}", self.regularity))]


def _listed(*figures: tuple[str, object]) -> str:
    """Join (format, value) pairs with commas, and leave out those whose value is None."""
    return ", ".join(form.format(value) for form, value in figures if value is not None)


def _named(values: dict[str, float], form: str) -> str:
    """List the first `_LISTED` names with their values in `form`, and count the rest."""
    words = [f"{name} {form.format(value)}" for name, value in values.items()]
    more = len(words) - _LISTED
    return ", ".join(words[:_LISTED]) + f" and {more} more" * (more > 0)
