# For any body with legs: evogait evolve agile --creature FILE, and then evogait play CHAMPION
format: 1
description: Teaches any legged body to stand, walk, run, back up and jump as it is told
creature: dog  # unless --creature names another
controller: {type: agile, hidden: [80, 80], rising: [32, 32]}
task:
  type: steer  # each trial draws its own commands
  duration: 20
  feet_only: true
  fitness: {distance: 1, upright: 1, strain: 0}
trials: {report: 12}
search:
  time: 290  # seconds
  gaits: 1
  finalists: 4
  final_trials: 6
  stages:
    - {method: strides, share: 1.5, trials: 1, length: 0.25}
    - {method: rising, share: 0.6, trials: 1, length: 0.05, coarse: true, population: 1024, horizon: 16, updates: 16, epochs: 2, batch: 1024,
       learning_rate: 0.002, halving: 6, discount: 0.97, gae_lambda: 0.9, entropy: 0.002, noise: 0.9, critic: [48, 48]}
    - {method: ppo, share: 6, trials: 64, length: 0.5, coarse: true, population: 1024, horizon: 16, updates: 36, epochs: 2, batch: 2048,
       descent: soap, learning_rate: 0.003, halving: 5, discount: 0.97, gae_lambda: 0.85, entropy: 0.001, fall_cost: 8, noise: 0.35, critic: [80, 80]}
