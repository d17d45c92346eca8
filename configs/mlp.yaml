# For any body: evogait evolve mlp --creature FILE
format: 1
description: A small neural network for any body
creature: biped  # unless --creature names another
controller:
  type: mlp
  rate: 60  # Hz, as in the Gymnasium environments
  hidden: [8]  # nodes in each layer; evolution needs few weights
task:
  fitness: {distance: 1, upright: 0.5, fade: 1}  # no falling or stopping
search: {time: 60}  # seconds
