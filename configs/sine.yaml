format: 1
description: Sine waves for any body
creature: biped
controller: {type: sine, shared_period: true}
