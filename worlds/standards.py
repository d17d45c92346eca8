"""The audit's trials and what it allows."""

from numerics.branching import maximum, minimum
from numerics.compiled import compiled

TRIALS = 32
DURATION = 30.0  # s
RATE = 960  # Hz
ITERATIONS = 30

KEPT = 0.85  # the least retention, and the least late score over early score
SAFE_FADE = 0.1  # of the score: what a search allows, to keep clear of KEPT
MOST_RETENTION = 1.3
MOST_FALLS = 3  # in TRIALS trials
MOST_JOINT_GAP = 0.005  # m, × length_scale
MOST_SINK = 0.01  # m, likewise
MOST_OVERSHOOT = 5.0  # °

WORST_FITNESS = -1e12  # of a trial that blew up; below any sound trial's
LEAST_MEASURED_FITNESS = 1e-6 * WORST_FITNESS  # a blend of trials that is lower has a blow-up in it


def show_fitness(fitness: float) -> str:
    """A fitness as text. One that counts a trial that blew up means nothing as a number."""
    return f"{fitness:.3f}" if fitness > LEAST_MEASURED_FITNESS else "none (trials blew up)"


@compiled
def length_scale(size: float) -> float:
    """Scales lengths to a body: 1 for one of 0.25 to 1 m, and in proportion beyond."""
    return maximum(size, 1.0) * minimum(4 * size, 1.0)


def least_travel(size: float, duration: float) -> float:
    """How far a creature must go to count as moving, m.

    That is a body length, or its share of one in a trial that is shorter than the audit's.
    """
    return size * min(duration / DURATION, 1.0)
