format: 1
description: The bounder, running (network)
creature: bounder  # a shipped name, or a path from this file's folder
controller: {type: san, hidden: 8}  # a Sensor-Actuator Network; or `sine`
task:
  type: run
  duration: 20  # seconds in a trial
  fitness: {distance: 1, upright: 2, jitter: 1.5, fade: 1}  # also: height, effort, strain
trials: {screen: 0.3, keep: 0.4}  # a short trial weeds out all but 40%
search:
  time: 60  # seconds; or `generations`
  final_trials: 20  # enough to show up a finalist that falls now and then
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: ga, share: 3, length: 0.2, population: 64, restart: 10}  # many short tries
    - {method: cma, share: 6, length: 0.25, sigma: 0.12}
    - {method: cma, share: 14, length: 0.5, population: 32, fine: true, vary_screen: true}  # on finer physics
