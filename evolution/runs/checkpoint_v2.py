"""The migration of a checkpoint of format 2.

Up to then, a `ppo` stage kept its networks and Adam's moments as Stable-Baselines3 lays them out.
"""

from typing import Any

import numpy as np

_NOISE = "log_std"
_MOMENTS = {"mean": "exp_avg", "square": "exp_avg_sq"}  # our names, and PyTorch's


def migrated(data: dict[str, Any]) -> dict[str, Any]:
    """The checkpoint's data as format 3 has it."""
    found = data["state"]["found"]
    if f"policy/{_NOISE}" in found["optimiser"]:
        found["optimiser"] = _learner_state(found["optimiser"])
    return data


def _learner_state(stored: dict[str, Any]) -> dict[str, Any]:
    """A `ppo` stage's state, with each network and each of its moments as one flat array."""
    policy, critic = _hidden(stored, "policy_net"), _hidden(stored, "value_net")
    actions, values = ([f"{net}.weight", f"{net}.bias"] for net in ("action_net", "value_net"))
    place = [_NOISE, *policy, *critic, *actions, *values].index  # Adam numbered them in this order
    state = {key: array for key, array in stored.items() if "/" not in key}
    for network, names in (("policy", [*policy, *actions, _NOISE]), ("critic", critic + values)):
        state[f"{network} weights"] = _joined([stored[f"policy/{name}"] for name in names])
        for ours, theirs in _MOMENTS.items():
            moments = [stored[f"adam/{place(name)}/{theirs}"] for name in names]
            state[f"{network} {ours}"] = _joined(moments)
        state[f"{network} steps"] = np.array(int(stored["adam/0/step"]))
    return state


def _hidden(stored: dict[str, Any], net: str) -> list[str]:
    """The names of a network's hidden weights and biases, from the input on."""
    layers = sum(key.startswith(f"policy/mlp_extractor.{net}.") for key in stored) // 2
    numbers = range(0, 2 * layers, 2)  # each layer's tanh took the number after it
    return [f"mlp_extractor.{net}.{n}.{part}" for n in numbers for part in ("weight", "bias")]


def _joined(tensors: list[Any]) -> Any:
    """The tensors end to end. PyTorch has a row for a node, where `DenseNetwork` has a column."""
    return np.concatenate([tensor.T.ravel() for tensor in tensors])
