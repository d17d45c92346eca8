# For any body: evogait evolve sine --creature FILE
format: 1
description: Sine waves of torque for any body
creature: biped  # unless --creature names another
controller: {type: sine, shared_period: true}  # false gives each joint its own period
task:
  type: run  # in water this is `swim`
  fitness: {distance: 1, jitter: 1.5}  # jitter: a stride is nicer to watch than a buzz
search: {time: 60}  # seconds
