format: 1
description: The hopping lamp (network)
creature: luxo
controller: {type: san, hidden: 6}  # the published number of hidden nodes
task:
  type: run
  duration: 20  # seconds: in shorter trials it learns to speed up until it falls
  fitness: {distance: 1, upright: 0.4, jitter: 1.5}  # upright: a fall costs more than lost time
trials: {screen: 0.3}
search:
  time: 90  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: ga, share: 4, length: 0.25, population: 64, restart: 12}  # many short tries
    - {method: ga, share: 3, length: 0.5}
    - {method: cma, share: 2, length: 0.7, sigma: 0.04}
    - {method: cma, share: 3, length: 1.2, sigma: 0.02, fine: true}  # on finer physics
