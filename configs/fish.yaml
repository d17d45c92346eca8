format: 1
description: The fish, swimming ahead (network)
creature: fish
controller: {type: san, hidden: 5}  # the published number of hidden nodes
task:
  type: swim
  fitness: {distance: 1, jitter: 1.5}  # jitter: a stride is nicer to watch than a buzz
search: {time: 60}  # seconds
