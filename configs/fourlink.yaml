format: 1
description: Four links (network)
creature: fourlink
controller: {type: san, hidden: 8}  # the published number of hidden nodes
task:
  type: run
  fitness: {distance: 1, jitter: 1.5}  # jitter: a stride is nicer to watch than a buzz
search:
  time: 60  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: ga, share: 5, length: 0.3, population: 64, restart: 12}  # many short tries
    - {method: ga, share: 2, length: 0.6}
    - {method: cma, share: 3, length: 0.6, sigma: 0.04}
    - {method: cma, share: 2, sigma: 0.02, population: 24, fine: true}  # on finer physics
