format: 1
description: The fish, chasing a point along a spline (network)
creature: fish
controller: {type: san, hidden: 5}
task:
  type: follow  # every trial has a new path
  duration: 30  # seconds: long enough for several turns
  speed: 0.25  # of the target, in body lengths a second
trials: {heading: 30}  # degrees: it starts facing various ways
search: {time: 60}  # seconds
