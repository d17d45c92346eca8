# For any body: evogait train ppo --creature FILE
format: 1
description: PPO for any body (evogait train ppo)
creature: biped  # unless --creature names another
controller:
  type: mlp
  rate: 60  # Hz, as in the Gymnasium environments
  hidden: [32, 32]  # nodes in each layer
  scales: 2  # the largest weight or bias
search:
  stages: [{method: ppo}]
  generations: 40  # each is 5 updates, of 128 steps by 64 copies
  gaits: 1  # one policy learns, so there is no other gait to keep
