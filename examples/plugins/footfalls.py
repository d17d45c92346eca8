"""A fitness term: a charge for every footfall, which favours long strides.

evogait evolve bounder --plugin footfalls.py --set task.fitness.footfalls=0.2
"""

import evogait


@evogait.register
class Footfalls(evogait.FitnessTerm):
    """How often the busiest foot lands, Hz."""

    name = "footfalls"
    role = "cost"

    def measure(self, results):
        return results.tallies["footfalls"] / results.duration
