# For any body: evogait evolve reshape --creature FILE
format: 1
description: Evolve a body's proportions along with its gait
creature: bounder  # unless --creature names another
controller: {type: rhythm}  # or `san`, or `sine`
task:
  type: run
  fitness: {distance: 1, upright: 1.5, jitter: 1.5, fade: 1}
trials: {keep: 1, tilt: 1.5, report: 8}
search:
  time: 120  # seconds
  final_trials: 6
  budget: {length: 1.8, stretch: 2}  # m of links in all, and the most that one may change by
  stages:  # it first learns to move as it is drawn
    - {method: ga, share: 1, length: 0.5, population: 192, restart: 12, trials: 1, coarse: true}
    - {method: cma, share: 1.5, length: 0.7, population: 160, sigma: 0.12, trials: 1, coarse: true}
    - {method: reshape, share: 6, length: 0.6, sigma: 0.04, coarse: true}
    - {method: reshape, share: 6, length: 0.6, sigma: 0.028, population: 6, learners: 16, trials: 2}
    - {method: reshape, share: 6, length: 0.7, sigma: 0.018, population: 4, learners: 16, trials: 4, rounds: 5, fine: true}
