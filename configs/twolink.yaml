format: 1
creature: twolink
controller: {type: san, hidden: 5}
