format: 1
creature: fourlink
controller: {type: san, hidden: 8}
