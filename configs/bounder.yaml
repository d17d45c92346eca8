format: 1
description: The bounder, driven by a network
creature: bounder
controller: {type: san, hidden: 8}
