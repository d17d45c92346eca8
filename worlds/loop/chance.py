"""Random numbers within a trial, as a function of its seed. Both solvers draw the same ones."""

from numerics.compiled import compiled_apart
from numerics.elementary import floor

_PRIME = 2039  # so small that float32 holds every step exactly
SEEDS = _PRIME * _PRIME
COMMAND_TIME, COMMAND_KIND, COMMAND_SPEED, PUSH_TIME, PUSH_WAY = range(5)  # what a draw is for


@compiled_apart
def chance(seed: float, count: float, purpose: int) -> float:
    """A trial's draw with this number, from 0 to 1, by a Feistel network of squares."""
    left = (floor(seed / _PRIME) + count) % _PRIME
    right = (seed + floor(count / _PRIME)) % _PRIME
    for turn in range(6):
        left, right = right, (left + right * right + 97 * (6 * purpose + turn)) % _PRIME
    return (left * _PRIME + right) / SEEDS
