format: 1
creature: threelink
controller: {type: san, hidden: 7}
