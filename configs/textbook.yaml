# For a class: see docs/lab.md. For any body: evogait evolve textbook --creature FILE
format: 1
description: The plain genetic algorithm on one episode, and then gradient ascent
creature: bounder  # unless --creature names another
controller: {type: sine, shared_period: true, periods: [0.3, 1]}  # a sine wave for each joint
task:
  type: run  # in water this is `swim`
  duration: 5  # seconds
  fitness: {distance: 1, strain: 0}  # speed, and nothing else
trials:
  varied: false  # every genome runs the same one episode
  screen: 0  # and runs all of it
search:
  gaits: 1
  stages:  # `share` counts only if --generations or --time takes the place of `generations`
    - method: ga
      generations: 40
      share: 4
      population: 64
      parents: 1  # the whole population may breed
      selection: tournament  # `uniform` with `elites: 0` is no selection at all
      tournament: 3
      elites: 1  # the best genome is kept unchanged
      crossover: 0.7  # the chance that a child has two parents
      mutate: 1  # values of each gene that move, on average
      step: 0.1  # by at most this share of their range
      hard_mutate: 0  # values of each gene that are drawn afresh
    - {method: ascent, generations: 10, share: 1, delta: 0.02, wins: 1}
