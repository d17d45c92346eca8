format: 1
description: The two-legged walker (network)
creature: walker
controller: {type: san, hidden: 6}  # the published number of hidden nodes
task:
  type: run
  fitness: {distance: 1, upright: 0.7, jitter: 1.5}  # upright: a fall costs more than lost time
trials: {count: 2}
search: {time: 60}  # seconds
