# From nothing, or from a body: evogait evolve jumpers [--creature FILE]
format: 1
description: Evolve bodies that jump
creature:  # two links have no plan to hand on, so the first bodies are random
  name: jumper
  links: [{name: trunk, from: [0, 0.2], to: [0.3, 0.2]}, {name: limb, from: [0, 0.2], to: [0, 0]}]
  joints: [{parent: trunk, child: limb}]
controller: {type: rhythm, alternate: false}
task:
  type: jump
  fitness: {distance: 1, upright: 0.1, strain: 1, jitter: 0.15}  # a leap is some tenths of a metre
trials: {tilt: 1.5, report: 8}  # rougher starts than the audit's leave a margin
search:
  time: 120  # seconds
  final_trials: 6
  stages:  # most learners fall, so a lesson has many
    - {method: bodies, share: 9, length: 0.4, population: 16, learners: 64, sigma: 0.11, immigrants: 0.35, coarse: true}
    - {method: polish, share: 2, length: 0.4, population: 8, learners: 96, rounds: 8, sigma: 0.06, coarse: true}
    - {method: reshape, share: 5, length: 0.6, population: 4, learners: 16, trials: 2, sigma: 0.04}
    - {method: reshape, share: 4, population: 2, learners: 16, trials: 4, rounds: 5, sigma: 0.022, fine: true}
