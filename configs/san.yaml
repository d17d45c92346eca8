# For any body: evogait evolve san --creature FILE
format: 1
description: A Sensor-Actuator Network for any body
creature: bounder  # unless --creature names another
controller: {type: san, gentle: true}  # hidden nodes follow from the number of sensors
task:
  type: run  # in water this is `swim`
  fitness: {distance: 1, upright: 1, jitter: 1.5, fade: 1}  # no falling, buzzing or stopping
search: {time: 60}  # seconds, in the default stages: a GA, CMA-ES and then ascent
