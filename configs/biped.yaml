format: 1
description: The biped, driven by sine waves
creature: biped
controller: {type: sine, shared_period: true}
