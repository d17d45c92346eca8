# For any body with a pair of legs: evogait evolve repertoire --creature FILE
format: 1
description: A map of one body's gaits, from walks to bounds, with the best of each kind
creature: dog  # unless --creature names another
controller: {type: rhythm, gait: run, alternate: false}
task:
  type: run
  feet_only: true
  fitness: {distance: 1, upright: 1, jitter: 1.5, fade: 1, transport: 0.5, slip: 10, lift: 1, lean: 2, crouch: 3, symmetry: 0.5, duty: 2}
trials: {keep: 1, tilt: 2, report: 5}
search:
  time: 60  # seconds
  gaits: 1
  finalists: 6
  final_trials: 4
  stages:
    - {method: map_elites, share: 3, x: &across {measure: alternation, cells: 8}, y: &up {measure: duty, cells: 3}, explore: [limb], length: 0.5, trials: 1, coarse: true, manners: 0.4, retest: 0.125}
    - {method: map_elites, share: 2, x: *across, y: *up, length: 1, trials: 1, fine: true, sigma: 0.015, retest: 0.375}
