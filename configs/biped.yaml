format: 1
description: The biped, running (sine waves)
creature: biped
controller: {type: sine, shared_period: true}  # one rhythm for all joints
task:
  type: run
  fitness: {distance: 1, jitter: 1.5}  # jitter: a stride is nicer to watch than a buzz
search:
  time: 60  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: random, share: 1, length: 0.4}
    - {method: ga, share: 6, length: 0.6}
    - {method: ascent, share: 3, delta: 0.03, fine: true}  # on finer physics
