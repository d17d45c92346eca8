# For any body: evogait evolve reshape --creature FILE
format: 1
description: Evolve a body's proportions along with its gait
creature: bounder  # unless --creature names another
controller: {type: san, hidden: 8}  # or `rhythm`, or `sine`
task:
  type: run
  fitness: {distance: 1, upright: 1.5, strain: 1, jitter: 1.5, fade: 1}
trials: {keep: 1, report: 8}
search:
  time: 120  # seconds
  final_trials: 6
  budget: {stretch: 1.6, slide: 0.25}  # how far a link's length and a hinge's place may change
  stages:  # it first learns to move as it is drawn
    - {method: ga, share: 2, length: 0.5, population: 192, restart: 12, trials: 1, coarse: true}
    - {method: cma, share: 2, length: 0.7, population: 160, sigma: 0.12, trials: 1, coarse: true}
    - {method: reshape, share: 12, length: 0.6, rounds: 6, sigma: 0.05, coarse: true}
    - {method: polish, share: 4, population: 4, length: 1.5, fine: true}
