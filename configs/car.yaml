format: 1
description: A buggy on rough ground, which must not land on its roof (mlp)
creature: car
controller: {type: mlp, hidden: 4}
world:
  terrain: {roughness: 0.09, bump_length: 0.3, hill_height: 0.4, hill_length: 6}
task:
  type: run
  fitness: {distance: 1, upright: 4, fade: 1}
trials: {keep: 1}
search: {time: 30}  # seconds
