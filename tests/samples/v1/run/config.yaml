format: 1
description: A config as a person types it
creature:
  format: 1
  name: sampler
  description: One of every part
  habitat: land
  links:
    - {name: trunk, from: [-0.15, 0.2], to: [0.15, 0.2], mass: 0.8, radius: 0.03, friction: 1, fragile: true, shapes: [{from: [0.15, 0.23], to: [0.15, 0.23], radius: 0.04}], centre: [0.01, 0.2], inertia: 0.008, width: 0.1}
    - {name: hind, from: [-0.15, 0.2], to: [-0.2, 0], mass: 0.15, radius: 0.0156, friction: 0.8, fragile: false, shapes: [], layer: -1}
    - {name: fore, from: [0.15, 0.2], to: [0.2, 0], mass: 0.15, radius: 0.0156, friction: 1, fragile: false, shapes: []}
    - {name: tail, from: [-0.15, 0.2], to: [-0.3, 0.3], mass: 0.361, radius: 0.0156, friction: 1, fragile: false, shapes: []}
  joints:
    - {name: hip, parent: trunk, child: hind, angle: 10, limits: [-30, 50]}
    - {name: shoulder, parent: trunk, child: fore, angle: 0, limits: [-40, 40]}
    - {name: tail, parent: trunk, child: tail, at: [-0.15, 0.2], angle: 0, spring: {ks: 0.02, kd: 0.001, rest: 5}}
  actuators:
    - {type: angular, joint: hip, range: [-20, 40], ks: 0.08, kd: 0.002, max_torque: 2}
    - {type: linear, name: ram, parent: trunk, child: fore, from: [0, 0.2], to: [0.175, 0.1], range: [0.17, 0.23], ks: 400, kd: 10, max_force: 30}
  sensors:
    - {type: touch, link: hind, end: to}
    - {type: angle, joint: hip, range: [-180, 5]}
    - {type: length, actuator: ram, range: [0.2, 1]}
    - {type: eye, link: trunk, end: to, range: [-20, 20]}
controller:
  type: sine
  rate: 120
  periods: [0.1, 2]
  shared_period: false
world:
  medium: air
  gravity: 9
  friction: 0.9
  wind: -0.5
  terrain:
    slope: 2
    hill_height: 0.05
    hill_length: 3
    roughness: 0.004
    bump_length: 0.3
    seed: 4
task:
  type: run
  duration: 2
  fitness:
    distance: 1
    height: 0.1
    upright: 0.3
    effort: 0.05
    strain: 1
    jitter: 1
trials:
  varied: true
  count: 2
  rates: [240, 480]
  iterations: 12
  tilt: 1
  drop: 0.01
  heading: 5
  bend: 5
  worst: 0.4
  screen: 0.4
  keep: 0.25
  report: 6
search:
  seed: 7
  stages:
    - {method: random, share: 1, generations: 2, population: 64, length: 0.5, fine: false}
    - {method: ga, share: 3, generations: 10, population: 12, length: 1, fine: false, elites: 2, parents: 0.25, selection: roulette, tournament: 2, crossover: 0.5, mutate: 2, step: 0.1, hard_mutate: 0.1}
    - {method: cma, share: 1, generations: 4, population: 8, length: 1, fine: true, sigma: 0.04}
  start: []
  finalists: 3
  final_trials: 2
  gaits: 2
