format: 1
description: Two links (network)
creature: twolink
controller: {type: san, hidden: 5}  # the published number of hidden nodes
task:
  type: run
  fitness: {distance: 1, jitter: 1.5}  # jitter: a stride is nicer to watch than a buzz
search: {time: 20}  # seconds
