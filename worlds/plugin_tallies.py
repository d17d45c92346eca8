"""The tallies that a plug-in's task or fitness term may read.

The others would be 0 in a search, and a plug-in that read one would never know.
"""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from storage.errors import InputError, suggest
from storage.registry import Plugin

ALWAYS = (
    *("time", "x", "y", "halfway_x", "farthest", "turn", "fell", "blew_up"),
    *("height_sum", "effort_sum", "air_time", "jump_sum", "footfalls", "tempo", "strain"),
    *("target_x", "target_y", "target_distance_sum", "closeness_sum"),
)
OF_MANNERS = (
    *("work_sum", "slip_sum", "scuff_sum", "lean_sum", "knock_time"),
    *("least_duty", "asymmetry"),
)


@contextlib.contextmanager
def readable(tallies: Any, plugin: Plugin) -> Iterator[Any]:
    """Yield a read-only view of the tallies that this plug-in may read.

    Asking it for any other tally raises an `InputError` that says why.
    """
    names = ALWAYS + OF_MANNERS * getattr(plugin.kind, "reads_manners", False)
    view = tallies[list(names)]
    view.flags.writeable = False
    try:
        yield view
    except ValueError as error:
        if not (asked := re.fullmatch(r"no field of name (.*)", str(error))):
            raise
        cure = f"which is no tally; {suggest(asked[1], ALWAYS + OF_MANNERS)}"
        if asked[1] in OF_MANNERS:
            cure = "which is counted only on request; give its class `reads_manners = True`"
        raise InputError(f"the {plugin.label} reads '{asked[1]}', {cure}") from None
