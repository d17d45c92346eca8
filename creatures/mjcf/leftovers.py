"""What a model has and a creature file cannot hold."""

import math
from collections.abc import Iterable, Iterator

import mujoco
import numpy as np

from creatures.geometry import GRAVITY
from creatures.mjcf.plane import HINGE, LEVEL, PlanarModel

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
}
_OF_AN_ACTUATOR = {
    "actuator_armature": "Actuator armature dropped",
    "actuator_damping": "Actuator damping dropped",
    "actuator_delay": "Actuator delay dropped, s",
}


def leftovers(source: PlanarModel, links: list[int], hinges: list[int]) -> Iterator[str]:
    """`links` and `hinges` are the bodies and joints that were kept."""
    yield from _of_parts(source, hinges)
    yield from _of_the_root(source)
    yield from _of_the_scene(source, links)
    yield from _of_the_world(source)


def _listed(text: str, names: Iterable[str]) -> Iterator[str]:
    if listing := ", ".join(names):
        yield f"{text}: {listing}"


def _of_parts(source: PlanarModel, hinges: list[int]) -> Iterator[str]:
    model = source.model
    for field, text in (_OF_A_JOINT | _OF_AN_ACTUATOR).items():
        if (values := getattr(model, field, None)) is None:
            continue
        kind = "joint" if field in _OF_A_JOINT else "actuator"
        parts = hinges if kind == "joint" else range(len(model.actuator_trntype))
        rows = model.jnt_dofadr if field.startswith("dof_") else range(len(values))
        sizes = {source.name(kind, part): np.abs(values[rows[part]]).max() for part in parts}
        yield from _listed(text, (f"{name} {size:g}" for name, size in sizes.items() if size))


def _of_the_root(source: PlanarModel) -> Iterator[str]:
    model, joints, body = source.model, [], source.root
    while body:
        joints += source.joints(body)
        body = model.body_parentid[body]
    hinges = int((model.jnt_type[joints] == int(HINGE)).sum())
    if len(joints) - hinges < 2 or not hinges:
        yield f"Set free, though the model ties it to the world: {source.name('body', source.root)}"
    dofs = model.jnt_dofadr[joints]
    held = model.jnt_limited[joints] + model.jnt_stiffness[joints] + model.dof_damping[dofs]
    held += model.dof_armature[dofs] + model.dof_frictionloss[dofs]
    yield from _listed(
        "Limits, springs, damping and armature of the root's joints dropped",
        (source.name("joint", joint) for joint, has in zip(joints, held, strict=True) if has),
    )


def _of_the_scene(source: PlanarModel, links: list[int]) -> Iterator[str]:
    model = source.model
    kept = np.isin(model.body_weldid, links)
    yield from _listed(
        "Bodies dropped, as they are no part of the creature",
        (source.name("body", body) for body in range(1, model.nbody) if not kept[body]),
    )
    scenery = (model.geom_bodyid == 0) & (model.geom_type != int(mujoco.mjtGeom.mjGEOM_PLANE))
    yield from _listed("Scenery dropped", (source.name("geom", g) for g in np.flatnonzero(scenery)))
    counts = {words: getattr(model, field) for field, words in _COUNTED.items()}
    yield from _listed("Dropped", (f"{words} ({n})" for words, n in counts.items() if n))
    own = kept[model.geom_bodyid]
    if (model.geom_contype[own, None] & model.geom_conaffinity[own]).any():
        yield "Collisions between the creature's own links dropped"
    ghosts = own & (model.geom_contype == 0) & (model.geom_conaffinity == 0)
    if source.plane is not LEVEL:
        names = (source.name("geom", geom) for geom in np.flatnonzero(ghosts))
        yield from _listed("Made solid, though it collides with nothing in the model", names)
    if model.body_gravcomp[kept].any():
        yield "Gravity compensation dropped"
    yield "Soft contacts and limits become rigid; the time step and integrator are not kept"


def _of_the_world(source: PlanarModel) -> Iterator[str]:
    """A creature file holds no world, so these are given as flags."""
    option, in_water = source.model.opt, source.plane is LEVEL
    usual = _WATER if in_water else (0.0, 0.0)
    gravity, wind = source.point(option.gravity), source.point(option.wind)
    settings = {
        "gravity": (GRAVITY if in_water else max(-gravity[1], 0), GRAVITY),
        "density": (option.density, usual[0]),
        "viscosity": (option.viscosity, usual[1]),
        "wind": (wind[0], 0.0),
    }
    if in_water:
        yield "It lies in the x–y plane, so its habitat is water; drag follows evogait's model"
    if gravity[0] or (in_water and gravity[1]) or gravity[1] > 0 or wind[1]:
        yield "Sideways or upward gravity, and wind that is not along x, dropped"
    flags = [
        f"--set world.{name}={value + 0:g}"
        for name, (value, default) in settings.items()
        if not math.isclose(value, default) and (value or not in_water)
    ]
    if flags:
        yield f"The model's world differs from the default; to match it, add {' '.join(flags)}"
