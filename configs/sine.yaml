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
trials: {count: 2}
search:
  time: 60  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: ga, share: 6, length: 0.4, population: 64, step: 0.4, mutate: 1, restart: 15}  # many tries
    - {method: ga, share: 3, length: 0.6}
    - {method: cma, share: 2, sigma: 0.03, population: 24, fine: true}  # on finer physics
