format: 1
description: The bounder, running (network)
creature: bounder  # a shipped name, or a path from this file's folder
controller: {type: san, hidden: 8}  # a Sensor-Actuator Network; or `sine`
task:
  type: run
  duration: 10  # seconds in a trial
  fitness: {distance: 1, upright: 1.5, jitter: 1.5, fade: 1}  # also: height, effort, strain
search:
  time: 20  # seconds; or `generations`
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: ga, share: 5, length: 0.5, population: 192, restart: 12, trials: 1, keep: 1, coarse: true}  # many short tries
    - {method: cma, share: 10, length: 0.7, population: 160, sigma: 0.12, trials: 1, keep: 1, coarse: true}
    - {method: cma, share: 6, length: 1.5, population: 64, sigma: 0.05, trials: 2, keep: 1}
    - {method: cma, share: 7, length: 2.5, population: 32, sigma: 0.03, keep: 1, fine: true}  # on finer physics
    - {method: ascent, share: 1, length: 2, delta: 0.02, keep: 1, fine: true}
