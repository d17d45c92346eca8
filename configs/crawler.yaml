format: 1
description: The crawler, on pistons (network)
creature: crawler
controller: {type: san, hidden: 10}  # the published number of hidden nodes
task:
  type: run
  fitness: {distance: 1, jitter: 1.5}  # jitter: a stride is nicer to watch than a buzz
search: {time: 60}  # seconds
