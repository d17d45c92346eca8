"""The Python API: putting a champion in a user's own pymunk space."""

import functools
from typing import Any

import numpy as np

from evogait.arguments import checks_types
from evogait.loading import AnyChampion, load_champion
from evolution.champion import Champion
from storage.errors import InputError
from viewer.figure import CreatureFigure
from worlds.actors.guest import Guest, Space, finite, finite_point

Point = tuple[float, float]
_SCALES = 1e-3, 1e6  # the space's units in a metre
_shared_figure = functools.lru_cache(16)(CreatureFigure)  # cutting out a skin takes a while


class Actor(Guest):
    """A champion in a user's own pymunk space. `spawn` makes one."""

    def __repr__(self) -> str:
        x, y = self.position
        state = ", removed" if self._removed else ", fallen" if self.fallen else ""
        return f"<Actor {self._experiment.creature.name!r} at ({x:.4g}, {y:.4g}){state}>"

    @functools.cached_property
    def _figure(self) -> CreatureFigure:
        return _shared_figure(self._experiment.creature)

    def draw(self, surface: Any, offset: Point = (0, 0), zoom: float = 1.0) -> None:
        """Draw it on a pygame surface, as the viewer would.

        A point of the space goes to the pixel `point × zoom + offset`. If the space has y up, y
        counts up from the surface's bottom edge, before the offset is added.
        """
        from viewer.drawing.stamp import check_surface, stamp  # here, since it loads pygame

        check_surface(surface)
        x, y = finite_point("offset", offset)
        if finite("zoom", zoom) <= 0:
            raise InputError(f"zoom must be the pixels in a unit of the space; got {zoom:g}")
        if self._removed or self._state.tally[0].blew_up:
            return
        place, bodies = self._place, self._ragdoll.bodies
        flip, y = (-1, y + surface.get_height()) if self._y_is_up else (1, y)
        centres = np.array([body.position for body in bodies]) * (zoom, flip * zoom) + (x, y)
        turns = np.array([body.angle for body in bodies]) - place.angle
        ahead = place.ahead_x, flip * place.ahead_y
        up = place.up_x, flip * place.up_y
        stamp(surface, self._figure, centres, place.sign * turns, (ahead, up), place.scale * zoom)


@checks_types
def spawn(
    champion: AnyChampion, space: Space, at: Point = (0, 0), facing: int = 1, scale: float = 1.0
) -> Actor:
    """Put a champion in a `pymunk.Space`, with its feet at `at`. No setting of the space changes.

    `scale` is the space's units in a metre. Down is the way that its gravity points, and
    `facing=-1` mirrors the creature.
    """
    if not isinstance(space, Space):
        raise InputError(
            f"space must be a pymunk.Space; got a value of type {type(space).__name__}"
        )
    if finite("facing", facing) not in (1, -1):
        raise InputError(f"facing must be 1 or -1; got {facing:g}")
    if not _SCALES[0] <= finite("scale", scale) <= _SCALES[1]:
        raise InputError(
            f"scale must be the space's units in a metre, from {_SCALES[0]:g} to {_SCALES[1]:,.0f};"
            f" got {scale:g}"
        )
    feet = finite_point("at", at)
    finite_point("space.gravity", space.gravity)
    loaded = champion if isinstance(champion, Champion) else load_champion(champion)
    return Actor(loaded, loaded.values, space, feet, int(facing), float(scale))
