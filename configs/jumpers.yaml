# From nothing, or from a body: evogait evolve jumpers [--creature FILE]
format: 1
description: Evolve bodies that jump
creature:  # two links have no plan to hand on, so the first bodies are random
  name: jumper
  links: [{name: trunk, from: [0, 0.2], to: [0.3, 0.2]}, {name: limb, from: [0, 0.2], to: [0, 0]}]
  joints: [{parent: trunk, child: limb}]
controller: {type: leap}
task:
  type: jump
  fitness: {distance: 1, upright: 1.5, strain: 1, jitter: 0.15}
trials: {tilt: 1.5, report: 8}  # rougher starts than the audit's leave a margin
search:
  time: 120  # seconds
  final_trials: 6
  stages:  # the early trials hold one leap, and the later ones test that it can leap again
    - {method: bodies, share: 5, length: 0.2, population: 16, learners: 64, rounds: 6, sigma: 0.11, immigrants: 0.35, coarse: true}
    - {method: polish, share: 1, length: 0.4, population: 8, learners: 64, rounds: 8, sigma: 0.06, coarse: true}
    - {method: reshape, share: 6, length: 0.2, population: 8, sigma: 0.075, coarse: true}
    - {method: reshape, share: 4.5, length: 0.4, population: 8, sigma: 0.05, coarse: true}
    - {method: reshape, share: 3.5, length: 0.6, population: 4, learners: 16, trials: 4, rounds: 5, sigma: 0.03, fine: true}
