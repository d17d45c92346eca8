format: 1
description: The bounder, climbing a 15° hill (network)
creature: bounder
controller: {type: san, hidden: 8}
world:
  terrain: {slope: 15}  # degrees; also: hill_height, roughness
task:
  type: climb  # scored by height gained
  fitness: {distance: 1, jitter: 1.5}
search: {time: 20}  # seconds
