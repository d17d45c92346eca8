"""Seeding the global generators, from which Stable-Baselines3 draws."""

import contextlib
import random
import threading
from collections.abc import Iterator

import numpy as np

_lock = threading.Lock()


@contextlib.contextmanager
def seeded_globals(rng: np.random.Generator) -> Iterator[None]:
    """Seed Python's and numpy's global generators from `rng`, and restore them afterwards."""
    seed = int(rng.integers(2**32))
    with _lock:
        python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002
