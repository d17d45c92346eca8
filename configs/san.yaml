# For any body: evogait evolve san --creature FILE
format: 1
description: A Sensor-Actuator Network for any body
creature: bounder  # unless --creature names another
controller: san  # hidden nodes follow from the number of sensors
task:
  type: run  # in water this is `swim`
  fitness: {distance: 1, upright: 0.5, jitter: 1.5, fade: 1}  # no falling, buzzing or stopping
search:
  time: 60  # seconds
  stages:  # each starts from the best so far; `length` scales its trials
    - {method: ga, share: 4, length: 0.4, population: 64, restart: 10}  # many short tries
    - {method: ga, share: 2, length: 0.6}
    - {method: cma, share: 3, length: 0.8, sigma: 0.04}
    - {method: cma, share: 3, length: 1.2, sigma: 0.02, population: 24, fine: true}  # on finer physics
