"""Random numbers within a trial, as a function of its seed. Both solvers draw the same ones."""

from numerics.compiled import compiled_apart
from numerics.elementary import floor

_PRIME = 2039  # so small that float32 holds every step exactly
SEEDS = _PRIME * _PRIME
_ROUNDS, _KEY_STEP = 6, 97  # each round of each purpose adds its own multiple of the step
COMMAND_TIME, COMMAND_KIND, COMMAND_SPEED, PUSH_TIME, PUSH_WAY = range(5)  # what a draw is for


@compiled_apart
def chance(seed: float, count: float, purpose: int) -> float:
    """The trial's `count`th random number for a `purpose`, from 0 to 1: a hash of all three."""
    left = (floor(seed / _PRIME) + count) % _PRIME
    right = (seed + floor(count / _PRIME)) % _PRIME
    for turn in range(_ROUNDS):  # of a Feistel network, which mixes the halves by squaring
        key = _KEY_STEP * (_ROUNDS * purpose + turn)
        left, right = right, (left + right * right + key) % _PRIME
    return (left * _PRIME + right) / SEEDS
