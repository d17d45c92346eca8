"""DEAP's operators, drawing from a generator of the caller's own.

They draw from Python's global generator, where another thread's draws would change a search.
"""

import random
from types import FunctionType, SimpleNamespace
from typing import Any

from deap.tools import crossover, selection


def operators_using(generator: random.Random) -> Any:
    """DEAP's selection and crossover functions, with `generator` as their `random` module."""
    operators = {}
    for module in (selection, crossover):
        scope = vars(module) | {"random": generator}
        for name in module.__all__:
            function = getattr(module, name)
            rebound = FunctionType(function.__code__, scope, name, function.__defaults__)
            operators[name] = scope[name] = rebound  # in the scope too, as they call each other
    return SimpleNamespace(**operators)
