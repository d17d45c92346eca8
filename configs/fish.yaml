format: 1
description: The fish, swimming ahead (network)
creature: fish
controller: {type: san, hidden: 5}  # the published number of hidden nodes
task:
  type: swim
  fitness: {distance: 1, jitter: 1.5}  # jitter: a stride is nicer to watch than a buzz
trials: {count: 1}  # in water, one trial is much like another
search:
  time: 60  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: random, share: 1, length: 0.5}
    - {method: cma, share: 8, length: 0.7, sigma: 0.2, population: 64}
    - {method: cma, share: 2, length: 1.2, sigma: 0.02, population: 24, fine: true}  # on finer physics
