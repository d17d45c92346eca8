format: 1
creature: crawler
controller: {type: san, hidden: 10}
