format: 1
description: The hopping lamp (network)
creature: luxo
controller: {type: san, hidden: 6}  # the published number of hidden nodes
task:
  type: run
  duration: 20  # seconds: in shorter trials it learns to speed up until it falls
  fitness: {distance: 1, upright: 0.7, jitter: 1.5}  # upright: a fall costs more than lost time
trials: {keep: 1}  # no screening: every genome gets the full trials
search:
  time: 20  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: ga, share: 6, length: 0.3, population: 192, restart: 12, trials: 1, coarse: true}  # many short tries
    - {method: cma, share: 8, length: 0.75, population: 128, sigma: 0.12, trials: 1, coarse: true}
    - {method: cma, share: 6, length: 1.5, population: 64, sigma: 0.05, trials: 2}
    - {method: cma, share: 8, length: 1.5, population: 32, sigma: 0.025, fine: true}  # on finer physics
    - {method: ascent, share: 1, length: 1.5, delta: 0.02, fine: true}
