format: 1
description: The dog, over hurdles of a third of its hip height
creature: dog
controller: {type: rhythm, gait: run}
world:
  terrain:
    hurdles: {height: 0.16, spacing: 6, start: 4}  # m
task:
  type: run
  froude: 3  # any faster, and the rare crash is too hard a blow for the audit
  feet_only: true
  legs_may_touch: true
  fitness: {distance: 1, upright: 5, strain: 2, jitter: 1.5, fade: 1, transport: 1, slip: 2, lift: 0.5, lean: 2, crouch: 3, symmetry: 1, duty: 2, knock: 60}
trials: {keep: 1, tilt: 2}
search:
  time: 120  # seconds
  gaits: 1
  stages:  # it learns to run before knocks count, or it would learn to stop short of the first hurdle
    - {method: ga, share: 1, length: 0.4, population: 128, trials: 1, coarse: true, manners: 0.02}
    - {method: cma, share: 3, length: 0.5, population: 96, sigma: 0.06, trials: 1, coarse: true, manners: 0.05, covariance: full}
    - {method: cma, share: 9, length: 0.6, population: 96, sigma: 0.05, trials: 1, coarse: true, manners: 0.45, covariance: full}
    - {method: cma, share: 7, length: 0.8, population: 48, sigma: 0.025, trials: 2, covariance: full}
    - {method: cma, share: 4, length: 1.5, population: 32, sigma: 0.01, trials: 3, fine: true}
