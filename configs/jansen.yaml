format: 1
description: Theo Jansen's walker, whose crank learns where to hurry and where to slow
creature: jansen
controller: {type: rhythm, gait: run}
task:
  type: run
  fitness: {distance: 1, upright: 1, fade: 1, slip: 3, lean: 4, flight: 10}
trials: {keep: 1, iterations: 20}  # loops take more iterations to hold
search: {time: 30}  # seconds
