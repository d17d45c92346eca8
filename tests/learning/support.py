"""What the learning tests share."""

import numpy as np

from controllers.base import act_signature

FOLLOW = {"type": "follow", "duration": 2}
EVERY_OPTION = {
    "action": "position",
    "task": "steer",
    "overrides": {"trials.pushes": {"speed": 1, "every": 0.2}},
}


def commands(mlp, genome, seen):
    """What the compiled controller does for each row of observations."""
    act, parameters = mlp.act.native(act_signature()), mlp.decode(genome[None]).parameters[0]
    rows = np.zeros((len(seen), mlp.widths[-1]))
    for observation, row in zip(np.ascontiguousarray(seen), rows, strict=True):
        act(parameters, np.zeros(mlp.memory_size), observation, row, 0.0, 0.0)
    return rows
