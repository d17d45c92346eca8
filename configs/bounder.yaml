format: 1
description: The bounder, running (network)
creature: bounder  # a shipped name, or a path from this file's folder
controller: {type: san, hidden: 8}  # a Sensor-Actuator Network; or `sine`
task:
  type: run
  duration: 20  # seconds in a trial
  fitness: {distance: 1, upright: 2, jitter: 1.5}  # also: height, effort, strain
search:
  time: 60  # seconds; or `generations`
  final_trials: 20  # enough to show up a finalist that falls now and then
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: random, share: 1, length: 0.2}
    - {method: ga, share: 3, length: 0.25}
    - {method: cma, share: 4, length: 0.4, sigma: 0.06}
    - {method: cma, share: 5, sigma: 0.025, population: 32, fine: true}  # on finer physics
