format: 1
description: The lamp, driven by a network
creature: luxo
controller: {type: san, hidden: 6}
