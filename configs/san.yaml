# For any body: evogait evolve san --creature FILE
format: 1
description: A Sensor-Actuator Network for any body
creature: bounder  # unless --creature names another
controller: san  # hidden nodes follow from the number of sensors
task:
  type: run  # in water this is `swim`
  fitness: {distance: 1, upright: 1, jitter: 1.5, fade: 1}  # no falling, buzzing or stopping
trials: {screen: 0.3, keep: 0.4}  # a short trial weeds out all but 40%
search:
  time: 60  # seconds
  final_trials: 16
  stages:  # half the time goes to the last, since an unknown body may be prone to fall
    - {method: ga, share: 2, length: 0.4, population: 64, restart: 10}  # many short tries
    - {method: cma, share: 3, length: 0.5, sigma: 0.12}
    - {method: cma, share: 5, sigma: 0.04, population: 32, fine: true, vary_screen: true}  # on finer physics
