format: 1
description: The two-legged walker (network)
creature: walker
controller: {type: san, hidden: 6}  # the published number of hidden nodes
task:
  type: run
  fitness: {distance: 1, upright: 0.7, jitter: 1.5}  # upright: a fall costs more than lost time
trials: {keep: 1}  # no screening: every genome gets the full trials
search:
  time: 20  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: ga, share: 4, length: 0.4, population: 192, restart: 12, trials: 1, coarse: true}  # many short tries
    - {method: cma, share: 12, length: 0.6, population: 160, sigma: 0.13, trials: 1, coarse: true}
    - {method: cma, share: 6, length: 1.2, population: 64, sigma: 0.05, trials: 2}
    - {method: cma, share: 8, length: 2.5, population: 32, sigma: 0.025, fine: true}  # on finer physics
    - {method: ascent, share: 1, length: 2, delta: 0.02, fine: true}
