format: 1
description: The hopping lamp (network)
creature: luxo
controller: {type: san, hidden: 6}  # the published number of hidden nodes
task:
  type: run
  duration: 20  # seconds: in shorter trials it learns to speed up until it falls
  fitness: {distance: 1, upright: 0.5, jitter: 1.5}  # upright: a fall costs more than lost time
search: {time: 60}  # seconds
