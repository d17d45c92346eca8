format: 1
description: The biped, taught by PPO (evogait train biped-ppo)
creature: biped
controller: {type: mlp, rate: 60, hidden: [32, 32], scales: 2}
search:
  stages: [{method: ppo}]
  generations: 80
  gaits: 1
