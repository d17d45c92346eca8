format: 1
creature: star
controller: {type: san, hidden: 7}
