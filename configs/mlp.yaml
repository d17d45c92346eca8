format: 1
description: A small neural network for any body
creature: biped
controller: {type: mlp, rate: 60}
