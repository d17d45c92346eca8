format: 1
description: The crawler, on pistons (network)
creature: crawler
controller: {type: san, hidden: 10}  # the published number of hidden nodes
task:
  type: run
  fitness: {distance: 1, jitter: 1.5, fade: 1}  # a stride, rather than a buzz or one lunge
search: {time: 20}  # seconds
