format: 1
description: The fish, swimming ahead (network)
creature: fish
controller:
  type: san
  hidden: 5  # the published number of hidden nodes
  delays: [0.01, 0.1]  # seconds: its tail beats about four times a second
task:
  type: swim
  fitness: {distance: 1, jitter: 1.5}  # jitter: a stride is nicer to watch than a buzz
trials: {count: 1, keep: 1}  # in water, one trial is much like another
search:
  time: 20  # seconds
  final_trials: 4
  stages:  # a plain reflex swims quite well, and a better stroke needs softer servos: many bold tries
    - {method: ga, share: 40, length: 0.4, population: 192, restart: 22, scatter: true, step: 0.6, mutate: 6, parents: 0.12, coarse: true}
    - {method: cma, share: 9, population: 128, sigma: 0.15, coarse: true}
    - {method: cma, share: 2, length: 1.5, population: 64, sigma: 0.03, fine: true}  # on finer physics
    - {method: ascent, share: 1, length: 1.5, delta: 0.02, fine: true}
