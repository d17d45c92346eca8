format: 1
description: The two-legged walker (network)
creature: walker
controller: {type: san, hidden: 6}  # the published number of hidden nodes
task:
  type: run
  duration: 20  # seconds: long enough for a stumble to show
  fitness: {distance: 1, upright: 0.7, jitter: 1.5}  # upright: a fall costs more than lost time
search: {time: 60}  # seconds
