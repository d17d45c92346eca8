format: 1
description: The cart and its pole (network)
creature: cart
controller: {type: san, hidden: 5}  # the published number of hidden nodes
task:
  type: run
  fitness: {distance: 1, jitter: 1.5}  # jitter: a stride is nicer to watch than a buzz
search:
  time: 60  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: ga, share: 5, length: 0.6, population: 64, restart: 10}  # many short tries
    - {method: ga, share: 3}
    - {method: cma, share: 3, length: 1.2, sigma: 0.02, fine: true}  # on finer physics
