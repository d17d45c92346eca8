format: 1
creature: walker
controller: {type: san, hidden: 6}
