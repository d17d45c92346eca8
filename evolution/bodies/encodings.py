"""The two encodings of a body that a search can evolve, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np
from pydantic import TypeAdapter, ValidationError

from controllers.base import FittedController
from evolution.bodies import heredity, proportions, variation
from evolution.bodies.budget import Budget
from evolution.bodies.growth import grow
from evolution.bodies.proportions import BodyResizer, Proportions
from evolution.bodies.segments import Segment
from evolution.bodies.tracing import segments_of
from numerics.records import Floats
from storage.errors import quoted
from storage.schema import Invalid
from worlds.experiment import Experiment

Body = Any
"""A `Segment` or `Proportions`, as suits the encoding."""

_LINKS_OF_NO_PLAN = 2
_NICHE_STEP = 0.15  # of the logarithm of a proportion, between two niches


class Inheritance(NamedTuple):
    """What a body's controller starts from, and may become. Values are in their own units."""

    values: Floats  # NaN where no ancestor has learnt one
    low: Floats
    high: Floats
    having_learnt: Callable[[Floats], Body]  # the body with these values in the place of those


class DecodedBody(NamedTuple):
    """A grown body: the experiment that it runs in, and what its controller inherits."""

    experiment: Experiment  # with the grown creature
    inheritance: Callable[[FittedController], Inheritance]  # given that creature's controller


class Encoding(ABC):
    """How the bodies of one run are grown, stored and told apart."""

    codec: ClassVar[TypeAdapter[Any]]

    def __init__(self, experiment: Experiment, budget: Budget) -> None:
        self.experiment, self.budget = experiment, budget

    def check(self) -> None:  # noqa: B027 (it is optional)
        """Raises `Invalid`, with a key of the config, if the experiment's bodies cannot evolve."""

    @abstractmethod
    def original(self) -> Body:
        """The experiment's own creature in this encoding, with no controller's values."""

    @abstractmethod
    def niche(self, body: Body) -> tuple[int, ...]:
        """The body's key in the archive, as a few whole numbers."""

    @abstractmethod
    def grow(self, body: Body) -> DecodedBody:
        """Build the creature that a body stands for."""

    @abstractmethod
    def shape_size(self, body: Body) -> int:
        """How many numbers `reshaped` takes for this body."""

    @abstractmethod
    def reshaped(self, body: Body, numbers: Floats) -> Body:
        """The same plan with other proportions. The numbers are 0 to 1, and 0.5 changes nothing."""

    def text(self, body: Body) -> str:
        """The body's genome as JSON."""
        return self.codec.dump_json(body, exclude_defaults=True).decode()

    def parse(self, text: str) -> Body:
        """Read a body's genome from the JSON that `text` wrote."""
        return self.codec.validate_json(text)


class SegmentEncoding(Encoding):
    """Bodies as trees of segments, for the stage `bodies`.

    A niche is a number of links, of limbs and of pairs.
    """

    codec = TypeAdapter(Segment)

    def original(self) -> Segment | None:
        """The experiment's own creature as a tree of segments. None if it has under three links."""
        creature = self.experiment.creature
        if len(creature.links) <= _LINKS_OF_NO_PLAN:
            return None
        return segments_of(creature, self.budget)

    def check(self) -> None:
        """Raise `Invalid` if the creature is beyond the budget, or the controller fits it alone."""
        self.original()
        for links in (1, 2):  # the experiment's own creature cannot have as many joints as both
            body = Segment(self.budget.longest, branches=(Segment(self.budget.shortest),) * links)
            try:
                self.grow(body)
            except ValidationError:
                kind = quoted(self.experiment.controller.type)
                problem = f"the settings of this {kind} fit one body alone, and bodies makes many"
                raise Invalid(f"{problem}; use rhythm, sine or san", "controller") from None

    def shape_size(self, body: Segment) -> int:
        return variation.shape_size(body)

    def reshaped(self, body: Segment, numbers: Floats) -> Segment:
        return variation.reshaped(body, self.budget, numbers)

    def niche(self, body: Segment) -> tuple[int, ...]:
        """The body's numbers of links, of limbs and of pairs. A pair counts as two limbs."""
        pairs = sum(limb.paired for limb in body.branches)
        return body.link_count, len(body.branches) + pairs, pairs

    def grow(self, body: Segment) -> DecodedBody:
        """Build the creature of a tree of segments, whose controller inherits from them."""
        in_water = self.experiment.world.medium == "water"
        grown = grow(body, self.budget, in_water, self.experiment.creature.name)
        experiment = self.experiment.with_creature(grown.creature)

        def inheritance(controller: FittedController) -> Inheritance:
            """The values that the segments carry. One that no segment can keep is held at 0."""
            loci = heredity.loci_of(grown._replace(creature=experiment.creature), controller.genes)
            low, high = np.array(controller.bounds(self.budget.hertz)) * [*map(bool, loci)]
            values = heredity.inherited(body, loci)
            return Inheritance(
                values, low, high, lambda new: heredity.having_learnt(body, loci, new)
            )

        return DecodedBody(experiment, inheritance)


class ProportionEncoding(Encoding):
    """Bodies as the proportions of one creature, for the stage `reshape`.

    A niche is a range of the trunk's stretch, and of the outermost links' stretch.
    """

    codec = TypeAdapter(Proportions)

    def __init__(self, experiment: Experiment, budget: Budget) -> None:
        super().__init__(experiment, budget)
        self._resizer = BodyResizer(experiment.creature, budget)

    def original(self) -> Proportions:
        return self._resizer.proportions(self._resizer.as_drawn)

    def shape_size(self, body: Proportions) -> int:
        return len(self._resizer.as_drawn)

    def reshaped(self, body: Proportions, numbers: Floats) -> Proportions:
        """The proportions for these numbers, which count from the drawn creature."""
        return self._resizer.proportions(numbers)

    def niche(self, body: Proportions) -> tuple[int, ...]:
        """The logarithms of the trunk's and the tips' stretch, in whole `_NICHE_STEP`s."""
        return tuple(round(each / _NICHE_STEP) for each in self._resizer.build_of(body))

    def grow(self, body: Proportions) -> DecodedBody:
        """Build the creature with these proportions, whose controller inherits by gene name."""

        def inheritance(controller: FittedController) -> Inheritance:
            genes = controller.genes
            values = np.array([body.genes.get(name, np.nan) for name in genes.names])
            return Inheritance(
                values,
                genes.low,
                genes.high,
                lambda new: proportions.having_learnt(body, genes.names, heredity.tidied(new)),
            )

        return DecodedBody(self.experiment.with_creature(self._resizer.creature(body)), inheritance)
