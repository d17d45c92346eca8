format: 1
description: PPO for any body (evogait train ppo)
creature: biped
controller: {type: mlp, rate: 60, hidden: [32, 32], scales: 2}
search:
  stages: [{method: ppo}]
  generations: 40
  gaits: 1
