format: 1
creature: fish
controller: {type: san, hidden: 5}
