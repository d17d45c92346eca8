"""The audit's trials, and what it allows."""

TRIALS = 32
DURATION = 30.0  # s
RATE = 960  # Hz
ITERATIONS = 30

KEPT = 0.85  # the least retention, and the least late score over early score
MOST_FALLS = 3  # in TRIALS trials
MOST_JOINT_GAP = 0.005  # m, for a body of up to 1 m
MOST_SINK = 0.01  # m, likewise
MOST_OVERSHOOT = 5.0  # °
