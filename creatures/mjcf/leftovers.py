"""What a model has and a creature file cannot hold."""

import cmath
import math
from collections.abc import Iterable, Iterator

import numpy as np

from creatures.geometry import GRAVITY
from creatures.mjcf.compiling import turned_off
from creatures.mjcf.floor import Floor
from creatures.mjcf.plane import HINGE, LEVEL, PlanarModel
from storage.errors import quoted

_WATER = 1000.0, 1e-3  # kg/m³, Pa·s
_COUNTED = {
    "ntendon": "tendons",
    "neq": "equality constraints",
    "npair": "contact pairs",
    "nflex": "flexes",
    "nsensor": "sensors",
    "nkey": "keyframes",
    "nplugin": "plugins",
}
_OF_A_JOINT = {  # some exist only in later versions of MuJoCo
    "dof_armature": "Armature dropped, kg·m²",
    "dof_frictionloss": "Dry friction dropped, N·m",
    "dof_dampingpoly": "Nonlinear damping dropped",
    "jnt_stiffnesspoly": "Nonlinear stiffness dropped",
    "jnt_springyield": "Yielding of the spring dropped",
}
_OF_AN_ACTUATOR = {
    "actuator_armature": "Actuator armature dropped",
    "actuator_damping": "Actuator damping dropped",
    "actuator_delay": "Actuator delay dropped, s",
}
_OF_A_GEOM = {
    "geom_adhesion": "Adhesion dropped",
    "geom_surfacevel": "Surface velocity dropped",
    "geom_fluid": "Ellipsoid fluid model dropped",
}
_STEEPEST = 60.0  # °: of a world's slope


def leftovers(
    source: PlanarModel, floor: Floor, links: list[int], hinges: list[int]
) -> Iterator[str]:
    """Notes of all that the model has and a creature file cannot hold.

    `links` and `hinges` are the bodies and joints that were kept.
    """
    yield from _of_parts(source, hinges)
    yield from _of_the_root(source)
    yield from _of_the_scene(source, floor, links)
    yield from _of_the_world(source, floor)


def _named(source: PlanarModel, kind: str, index: int) -> str:
    return quoted(source.name(kind, index))


def _listed(text: str, names: Iterable[str]) -> Iterator[str]:
    """Yield one note, the text and then the names, or nothing if there are no names."""
    if listing := ", ".join(names):
        yield f"{text}: {listing}"


def _of_parts(source: PlanarModel, hinges: list[int]) -> Iterator[str]:
    """Notes of the properties of joints, actuators and geoms that are dropped."""
    model = source.model
    for field, text in (_OF_A_JOINT | _OF_AN_ACTUATOR).items():
        if (values := getattr(model, field, None)) is None:
            continue
        kind = "joint" if field in _OF_A_JOINT else "actuator"
        parts = hinges if kind == "joint" else range(len(model.actuator_trntype))
        rows = model.jnt_dofadr if field.startswith("dof_") else range(len(values))
        sizes = {_named(source, kind, part): np.abs(values[rows[part]]).max() for part in parts}
        yield from _listed(text, (f"{name} {size:g}" for name, size in sizes.items() if size))
    for field, text in _OF_A_GEOM.items():
        geoms = (geom for geom, value in enumerate(getattr(model, field, ())) if value.any())
        yield from _listed(text, (_named(source, "geom", geom) for geom in geoms))
    if turned_off(model, "actuation"):
        yield "Its motors are kept, though the model turns actuation off"


def _of_the_root(source: PlanarModel) -> Iterator[str]:
    """Notes of what tied the root to the world or held it back, since a creature is free."""
    model, joints, body = source.model, [], source.root
    while body:
        joints += source.joints(body)
        body = model.body_parentid[body]
    hinges = int((model.jnt_type[joints] == int(HINGE)).sum())
    if len(joints) - hinges < 2 or not hinges:  # to be free in a plane takes two slides and a hinge
        root = _named(source, "body", source.root)
        yield f"Set free, though the model ties it to the world: {root}"
    dofs = model.jnt_dofadr[joints]
    held = model.jnt_limited[joints] + model.jnt_stiffness[joints] + model.dof_damping[dofs]
    held += model.dof_armature[dofs] + model.dof_frictionloss[dofs]
    yield from _listed(
        "Limits, springs, damping and armature of the root's joints dropped",
        (_named(source, "joint", joint) for joint, has in zip(joints, held, strict=True) if has),
    )


def _of_the_scene(source: PlanarModel, floor: Floor, links: list[int]) -> Iterator[str]:
    """Notes of the other bodies, scenery, constraints and collisions that are dropped."""
    model = source.model
    kept = np.isin(model.body_weldid, links)
    yield from _listed(
        "Bodies dropped, as they are no part of the creature",
        (_named(source, "body", body) for body in range(1, model.nbody) if not kept[body]),
    )
    scenery = [geom for geom in np.flatnonzero(model.geom_bodyid == 0) if geom != floor.geom]
    yield from _listed("Scenery dropped", (_named(source, "geom", int(geom)) for geom in scenery))
    if floor.geom is None and source.plane is not LEVEL:
        yield "The model has no plane for a floor; the creature gets flat ground"
    counts = {words: getattr(model, field) for field, words in _COUNTED.items()}
    yield from _listed("Dropped", (f"{words} ({n})" for words, n in counts.items() if n))
    own = kept[model.geom_bodyid]
    if (model.geom_contype[own, None] & model.geom_conaffinity[own]).any():
        yield "Collisions between the creature's own links dropped"
    if model.body_gravcomp[kept].any():
        yield "Gravity compensation dropped"
    yield "Soft contacts and limits become rigid; the time step and integrator are not kept"


def _of_the_world(source: PlanarModel, floor: Floor) -> Iterator[str]:
    """Notes of how the model's world differs from the default, with the flags that match it."""
    option, in_water = source.model.opt, source.plane is LEVEL
    usual = _WATER if in_water else (0.0, 0.0)
    up, wind = -source.point(option.gravity), source.point(option.wind)
    settings = {
        "density": (option.density, usual[0]),
        "viscosity": (option.viscosity, usual[1]),
        "wind": (wind[0], 0.0),
    }
    if in_water:
        yield "It lies in the x–y plane, so its habitat is water; drag follows evogait's model"
        if up.any():
            yield "Gravity within that plane dropped"
    else:
        # The floor slopes by its angle to gravity, whichever of the two the model tilts.
        tilt = complex(*source.point(floor.normal)) / (complex(*up) or 1j)
        slope = round(math.degrees(cmath.phase(tilt)), 3)
        settings = {"gravity": (math.hypot(*up), GRAVITY)} | settings
        if abs(slope) <= _STEEPEST:
            settings["terrain.slope"] = slope, 0.0
        else:
            yield f"The floor's slope of {slope:g}° against gravity dropped, as it is too steep"
        if abs(floor.normal @ source.plane.normal) > 1e-6:
            yield "The floor's tilt out of the creature's plane dropped"
    if wind[1]:
        yield "Wind that is not along x dropped"
    flags = [
        f"--set world.{name}={value + 0:g}"
        for name, (value, default) in settings.items()
        if not math.isclose(value, default) and (value or not in_water)
    ]
    if flags:
        yield f"The model's world differs from the default; to match it, add {' '.join(flags)}"
