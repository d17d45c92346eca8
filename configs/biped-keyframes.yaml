format: 1
description: The biped, starting from a gait sketched as foot paths
creature: biped
controller:
  type: keyframes
  period: 0.35
  feet:  # a hop: both feet push back along the ground, then lift and swing forwards
    - link: back-shin
      path: &hop [[0.07, 0.01], [0.02, 0.01], [-0.02, 0.01], [-0.07, 0.02], [-0.035, 0.05], [0.035, 0.04]]
    - {link: front-shin, path: *hop}
task:
  type: run
  fitness: {distance: 1, jitter: 1.5}  # jitter: a stride is nicer to watch than a buzz
trials: {keep: 1}  # no screening: every genome gets the full trials
search:
  time: 20  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: random, share: 1, length: 0.6, population: 128, trials: 1}
    - {method: cma, share: 12, length: 0.6, population: 64, sigma: 0.1}
    - {method: cma, share: 6, length: 2, population: 32, sigma: 0.02, fine: true}  # on finer physics
