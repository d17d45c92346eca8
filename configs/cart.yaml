format: 1
creature: cart
controller: {type: san, hidden: 5}
