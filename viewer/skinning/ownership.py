"""Decides which link owns each part of a creature's skin.

The drawing is the union of the largest discs that fit within it. Each disc goes to the nearest
link, and each pixel goes with the disc that it is deepest in. That cuts across a limb at its joint,
and along the belly where a leg leaves the body.
"""

import cmath
import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from creatures import geometry
from creatures.body_plans import plan_of
from creatures.creature import Creature
from creatures.link_tree import LinkTree
from viewer.skinning.silhouette import Silhouette, spread

NOBODY = -1
_TWINS_APART = 0.3  # of its length: the farthest that a link's ends lie from its twin's
_STOUT = 0.7  # of the torso's thickness, from which a limb is not taken for a part of the torso
_HIP = 0.25  # of that thickness: how far down a leg the discs are still the torso's
_AROUND_A_HINGE = 2.0  # half-widths of a limb, within which its cut is straight
_BURIED = 0.6  # of an arm's length lies over the body, if it was drawn over it


def nearer_twins(
    body: Creature, order: Sequence[int], half_width: Callable[[int], float] = lambda _: math.inf
) -> dict[int, int]:
    """Map each far link to the frontmost link that lies on the same limb of the drawing.

    `order` runs from the back to the front. `half_width` is that of the limb under a link, m.
    """
    twins: dict[int, int] = {}
    for place, near in reversed(list(enumerate(order))):
        link = body.links[near]
        room = min(_TWINS_APART * geometry.extent(link), half_width(near)) + 1e-6
        for far in order[:place] if near not in twins else ():
            other = body.links[far]
            if max(math.dist(link.from_, other.from_), math.dist(link.to, other.to)) < room:
                twins.setdefault(far, near)
    return twins


class Ownership:
    """Shares a skin out among the links of a creature, which may be unfinished."""

    def __init__(self, body: Creature, order: Sequence[int]) -> None:
        """`order` has the links from the back to the front."""
        self.shape = shape = Silhouette(body)
        plan = plan_of(body)
        self.tree = LinkTree(body, plan.trunk if plan else body.links[0].name)
        self.twins = nearer_twins(
            body, order, lambda link: shape.half_width(shape.along(link)) * shape.metres
        )
        self.links = [link for link in order if link not in self.twins]
        hips = [self.tree.inner[leg.name] for leg in plan.legs] if plan else []
        self._legs = [self.wearer(k) for leg in (plan.legs if plan else ()) for k in leg.links]
        self._torso = sorted(set(map(self.wearer, [self.tree.trunk, *hips])))
        self.overlaid = self._find_overlaid()
        """The links that are cut in the shape of their capsules, and lie over the rest."""
        self.straight_cuts: dict[int, complex] = {}
        """For each link that is cut straight across its hinge, the unit normal of that cut."""
        self.owners = self._find_owners()
        """For each pixel of the grid. Outside the drawing it is the nearest owner within."""

    def wearer(self, name: str) -> int:
        """Return the index of the link whose cutout this one wears: its nearer twin, or itself."""
        link = self.shape.body.link_index(name)
        return self.twins.get(link, link)

    def _find_overlaid(self) -> list[int]:
        """List the wheels, and arms that were drawn over the body. With no outline, list all."""
        shape = self.shape
        if shape.is_blank:
            return self.links
        behind = self.links[: max(map(self.links.index, self._torso)) + 1]
        body = shape.pierced_by(behind)
        return [
            link
            for link in self.links[len(behind) :]
            if not shape.body.links[link].length
            or shape.within(body, shape.along(link)).mean() > _BURIED
        ]

    def _find_owners(self) -> np.ndarray:
        """Find the owner of each pixel, among the links that are not overlaid."""
        shape, links = self.shape, [link for link in self.links if link not in self.overlaid]
        owners = np.full(shape.solid.shape, NOBODY)
        if not links:
            return owners
        # A pixel is deepest in the disc with the most radius² − distance². With each centre lifted
        # off the plane by this much, that is the nearest one.
        lift, pixels = np.sqrt(shape.radii.max() ** 2 - shape.radii**2), shape.points[shape.solid]
        lifted = KDTree(np.column_stack([shape.centres.real, shape.centres.imag, lift]))
        _, discs = lifted.query(np.column_stack([pixels.real, pixels.imag, np.zeros(len(pixels))]))
        of_discs = self._owners_of_discs(links)
        owners[shape.solid] = of_discs[discs]
        # The torso keeps its discs whole above a leg, or square corners would show as that swings.
        torso = np.isin(of_discs, self._torso) & shape.pierced_by(self._torso)
        near = np.isin(owners, self._legs)
        near[near] = shape.within(torso, shape.points[near])
        owners[near] = shape.nearest(self._torso, shape.points[near])
        for link in (each for each in links if each in self._legs):
            self._cut_through_hinge(owners, link)
        return self._without_islands(owners)

    def _cut_through_hinge(self, owners: np.ndarray, link: int) -> None:
        """Move a cut within a leg onto its hinge, so that no corner juts out when that bends."""
        shape, tree, name = self.shape, self.tree, self.shape.body.links[link].name
        if name not in tree.inner or (parent := self.wearer(tree.inner[name])) in self._torso:
            return
        hinge = shape.on_grid(tree.hinge(name))
        before = hinge - shape.on_grid(tree.hinge(tree.inner[name]))
        after = shape.on_grid(tree.tip(name)) - hinge
        if parent in self.overlaid or not (before and after):
            return
        onwards = cmath.rect(1, cmath.phase(before) + cmath.phase(after / before) / 2)  # bisector
        self.straight_cuts[link] = onwards
        reach = _AROUND_A_HINGE * shape.half_width(np.array([hinge]))
        near = np.isin(owners, (parent, link)) & (np.abs(shape.points - hinge) < reach)
        ahead = ((shape.points[near] - hinge) / onwards).real
        # The cut is a pixel early, since the parent's part reaches a little over it.
        owners[near] = np.where(ahead > -1, link, parent)

    def _owners_of_discs(self, links: Sequence[int]) -> np.ndarray:
        """Give each disc to the nearest link, but keep the rump and the chest for the torso."""
        shape = self.shape
        torso = shape.pierced_by(self._torso)
        thickness = max(shape.half_width(shape.along(link)) for link in self._torso)

        def is_stout(link: int) -> bool:
            """Tell whether most of a link is clear of the torso, and is about as thick."""
            clear = ~shape.within(torso, points := shape.along(link))
            return clear.mean() > 0.5 and shape.half_width(points[clear]) > _STOUT * thickness

        owners = shape.nearest(links, shape.centres)
        kept = shape.within(torso, shape.centres) & ~np.isin(owners, list(filter(is_stout, links)))
        aside = np.min([shape.gaps(link, shape.centres) for link in self._torso], axis=0)
        down_a_leg = np.isin(owners, self._legs) & shape.pierced_by(self._legs)
        # A disc that only a leg runs through stays the torso's only near the hip.
        kept &= torso | ~down_a_leg | (aside < _HIP * thickness)
        return np.where(kept, shape.nearest(self._torso, shape.centres), owners)

    def _without_islands(self, owners: np.ndarray) -> np.ndarray:
        """Leave each link one connected patch, its nearest, and grow those over all other pixels.

        They spread within the drawing first, so that a long ear stays with its head.
        """
        shape = self.shape
        for link in np.unique(owners[shape.solid]).tolist():
            patches, _ = ndimage.label(own := owners == link)
            nearness = 1 / (1 + shape.gaps(link, shape.points[own]))
            owners[own & (patches != np.bincount(patches[own], nearness).argmax())] = NOBODY
        while True:
            neighbours = ndimage.maximum_filter(owners, 3)
            reached = shape.solid & (owners == NOBODY) & (neighbours != NOBODY)
            if not reached.any():
                return spread(owners, owners != NOBODY)
            owners[reached] = neighbours[reached]
