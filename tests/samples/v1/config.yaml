format: 1
description: A config as a person types it
creature: creature.yaml
controller: {type: san, hidden: 3}
world:
  gravity: 9
  friction: 0.9
  wind: -0.5
  terrain: {slope: 2, hill_height: 0.05, hill_length: 3, roughness: 0.004, bump_length: 0.3, seed: 4}
task:
  type: run
  duration: 2
  fitness: {distance: 1, height: 0.1, upright: 0.3, effort: 0.05, strain: 1, jitter: 1}
trials: {count: 2, rates: [240, 480], iterations: 12, tilt: 1, drop: 0.01, worst: 0.4, report: 6}
search:
  seed: 7
  generations: 16
  finalists: 3
  final_trials: 2
  gaits: 2
  stages:
    - {method: random, generations: 2, population: 64, length: 0.5}
    - {method: ga, share: 3, population: 32, elites: 2, selection: roulette}
    - {method: cma, population: 8, sigma: 0.04, fine: true}
