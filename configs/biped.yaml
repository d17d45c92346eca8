format: 1
description: The biped, running (sine waves)
creature: biped
controller: {type: sine, shared_period: true, periods: [0.15, 0.4]}  # one rhythm for all joints
task:
  type: run
  fitness: {distance: 1, upright: 0.2, jitter: 1}  # jitter: a stride is nicer to watch than a buzz
trials: {keep: 1}  # no screening: every genome gets the full trials
search:
  time: 30  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: ga, share: 6, length: 0.5, population: 192, step: 0.4, mutate: 1, restart: 15, trials: 1, coarse: true}  # many tries
    - {method: ga, share: 3, population: 128, trials: 2}
    - {method: ascent, share: 3, length: 2.5, delta: 0.02, fine: true}  # on finer physics
