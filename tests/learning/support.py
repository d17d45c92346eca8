"""What the learning tests share."""

import numpy as np

from controllers.base import act_signature


def commands(mlp, genome, seen):
    """What the compiled controller does for each row of observations."""
    act, parameters = mlp.act.native(act_signature()), mlp.decode(genome[None]).parameters[0]
    rows = np.zeros((len(seen), mlp.widths[-1]))
    for observation, row in zip(np.ascontiguousarray(seen), rows, strict=True):
        act(parameters, np.zeros(mlp.memory_size), observation, row, 0.0, 0.0)
    return rows
