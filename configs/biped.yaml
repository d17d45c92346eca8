format: 1
description: The biped, running (sine waves)
creature: biped
controller: {type: sine, shared_period: true, periods: [0.15, 0.4]}  # one rhythm for all joints
task:
  type: run
  fitness: {distance: 1, upright: 0.2, jitter: 1}  # jitter: a stride is nicer to watch than a buzz
trials: {count: 2}
search:
  time: 60  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: random, share: 1, length: 0.4}
    - {method: ga, share: 6, length: 0.4, population: 64, step: 0.4, mutate: 1, restart: 15}  # many tries
    - {method: ga, share: 3, length: 0.6}
    - {method: ascent, share: 2, delta: 0.03, fine: true}  # on finer physics
