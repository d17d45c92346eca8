format: 1
description: The bounder, running (network)
creature: bounder  # a shipped name, or a path from this file's folder
controller: {type: san, hidden: 8}  # a Sensor-Actuator Network; or `sine`
task:
  type: run
  duration: 20  # seconds in a trial
  fitness: {distance: 1, upright: 1, jitter: 1.5}  # also: height, effort, strain
search:
  time: 60  # seconds; or `generations`
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: random, share: 1, length: 0.4}
    - {method: ga, share: 4, length: 0.4}
    - {method: cma, share: 4, length: 0.6, sigma: 0.07}
    - {method: cma, share: 3, length: 1.2, sigma: 0.03, fine: true}  # on finer physics
