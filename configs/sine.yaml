# For any body: evogait evolve sine --creature FILE
format: 1
description: Sine waves of torque for any body
creature: biped  # unless --creature names another
controller:
  type: sine
  shared_period: true  # false gives each joint its own period
  periods: [0.15, 0.8]  # seconds; a body of over a metre may need longer ones
task:
  type: run  # in water this is `swim`
  fitness: {distance: 1, upright: 0.2, jitter: 1}  # no falling, and a stride rather than a buzz
trials: {keep: 1}  # no screening: every genome gets the full trials
search:
  time: 30  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: ga, share: 6, length: 0.5, population: 192, step: 0.4, mutate: 1, restart: 15, trials: 1, coarse: true}  # many tries
    - {method: ga, share: 3, population: 128, trials: 2}
    - {method: cma, share: 3, length: 2.5, population: 32, sigma: 0.02, fine: true}  # on finer physics
    - {method: ascent, share: 1, length: 2, delta: 0.02, fine: true}
