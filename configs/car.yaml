format: 1
description: A buggy on rough ground, which must not land on its roof (mlp)
creature: car
controller: {type: mlp, hidden: 4}
world:
  terrain: {roughness: 0.09, bump_length: 0.3, hill_height: 0.4, hill_length: 6}
task:
  type: run
  fitness: {distance: 1, upright: 4, fade: 1}
trials: {keep: 1}
search:
  time: 30  # seconds
  gaits: 1
  stages:
    - {method: ga, share: 1, length: 0.5, population: 128, trials: 1}
    - {method: cma, share: 4, length: 1.5, population: 32, sigma: 0.05, trials: 4, fine: true}
