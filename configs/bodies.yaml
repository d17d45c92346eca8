# From nothing, or from a body: evogait evolve bodies [--creature FILE]
format: 1
description: Evolve the body too, and fill a zoo with different runners
creature:  # two links have no plan to hand on, so the first bodies are random
  name: creature
  links: [{name: trunk, from: [0, 0.2], to: [0.3, 0.2]}, {name: limb, from: [0, 0.2], to: [0, 0]}]
  joints: [{parent: trunk, child: limb}]
controller: {type: rhythm, alternate: false}  # or `sine`, or `san`
task:
  type: run
  fitness: {distance: 1, upright: 1, strain: 1, jitter: 1.5, fade: 1}
trials: {tilt: 1.5, report: 8}  # rougher starts than the audit's leave a margin
search:
  time: 120  # seconds
  final_trials: 6
  budget: {links: 11, length: 1.8, torque: 4}  # m and N·m
  stages:
    - {method: bodies, share: 9, length: 0.4, population: 24, immigrants: 0.35, coarse: true}
    - {method: polish, share: 2.5, length: 0.5, population: 12, rounds: 8, sigma: 0.05}
    - {method: reshape, share: 6, length: 0.5, population: 4, rounds: 8, sigma: 0.035, coarse: true}
    - {method: reshape, share: 2.5, length: 0.6, population: 2, learners: 16, trials: 2, rounds: 6, sigma: 0.018, fine: true}
