format: 1
description: The two-legged walker (network), with manners that make it step
creature: walker
controller: {type: san, hidden: 6}  # the published number of hidden nodes
task:
  type: run
  speed: 1.2  # m/s
  duty: 0.5
  fitness: {distance: 1, upright: 0.3, jitter: 1.5, slip: 6, lift: 1, symmetry: 6, duty: 2, flight: 10, crouch: 15, lean: 3}
trials: {keep: 1}
search:
  time: 60  # seconds
  gaits: 1
  stages:
    - {method: ga, share: 8, length: 0.4, population: 192, restart: 20, trials: 1, coarse: true}
    - {method: cma, share: 12, length: 0.6, population: 160, sigma: 0.13, trials: 1, coarse: true}
    - {method: cma, share: 6, length: 1.2, population: 64, sigma: 0.05, trials: 2}
    - {method: cma, share: 6, length: 2.5, population: 32, sigma: 0.025, fine: true}
    - {method: ascent, share: 1, length: 2, delta: 0.02, fine: true}
