format: 1
description: A bird that is let go in the air, and must stay up and gain height
creature: bird
controller: {type: rhythm}
task:
  type: fly
  fitness: {distance: 1, jitter: 0.5, lean: 4}
trials: {keep: 1, tilt: 2}
search:
  time: 60  # seconds
  gaits: 1
  stages:
    - {method: ga, share: 2, length: 0.4, population: 128, trials: 1, coarse: true, manners: 0.2}
    - {method: cma, share: 8, length: 0.6, population: 96, sigma: 0.08, trials: 1, coarse: true, manners: 0.4, covariance: full}
    - {method: cma, share: 8, length: 1.5, population: 32, sigma: 0.02, trials: 3, fine: true}
