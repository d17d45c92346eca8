# From nothing, or from a body: evogait evolve swimmers [--creature FILE]
format: 1
description: Evolve bodies that swim
creature:  # two links have no plan to hand on, so the first bodies are random
  name: swimmer
  habitat: water
  links: [{name: trunk, from: [0, 0], to: [0.3, 0]}, {name: tail, from: [0, 0], to: [-0.2, 0]}]
  joints: [{parent: trunk, child: tail}]
controller: {type: rhythm, alternate: false}
task:
  type: swim
  fitness: {distance: 1, strain: 1, jitter: 1.5, fade: 1}
trials: {report: 8}
search:
  time: 120  # seconds
  final_trials: 4
  stages:
    - {method: bodies, share: 10, length: 0.4, coarse: true}
    - {method: polish, share: 3, length: 0.6, population: 12, rounds: 5}
    - {method: reshape, share: 5, length: 0.6, population: 4, sigma: 0.03}
