format: 1
description: The plain genetic algorithm on one episode, and then gradient ascent
creature:
  format: 1
  name: twolink
  description: Two links and one hinge
  habitat: land
  links:
    - {name: back, from: [0, 0.25], to: [-0.3, 0], mass: 0.2, radius: 0.018, friction: 0.4, fragile: false, shapes: []}
    - {name: front, from: [0, 0.25], to: [0.2, 0], mass: 0.2, radius: 0.018, friction: 1, fragile: false, shapes: []}
  joints:
    - {name: hinge, parent: back, child: front, angle: 85, limits: [15, 185]}
  actuators:
    - {type: angular, joint: hinge, range: [50, 150], ks: 0.02, kd: 0.001, max_torque: 2.5}
  sensors:
    - {type: touch, link: back, end: to}
    - {type: touch, link: back, end: from}
    - {type: touch, link: front, end: to}
    - {type: angle, joint: hinge, range: [-180, 75]}
    - {type: angle, joint: hinge, range: [75, 115]}
    - {type: angle, joint: hinge, range: [115, 240]}
controller:
  type: sine
  rate: 120
  periods: [0.3, 1]
  shared_period: true
world:
  medium: air
  gravity: 1.6
  friction: 1
  wind: 0
  terrain:
    slope: 0
    hill_height: 0
    hill_length: 4
    roughness: 0
    bump_length: 0.2
    seed: 0
task:
  type: run
  duration: 1
  fitness:
    distance: 1
    height: 0
    upright: 0
    effort: 0
    strain: 0
    jitter: 0
    fade: 0
    transport: 0
    slip: 0
    lift: 0
    lean: 0
    crouch: 0
    symmetry: 0
    duty: 0
    flight: 0
    dawdle: 0
  feet_only: false
  duty: 0.2
trials:
  varied: false
  count: 3
  rates: [240, 360, 480]
  iterations: 10
  tilt: 1
  drop: 0.01
  heading: 5
  bend: 5
  worst: 0.5
  screen: 0
  keep: 0.25
  report: 24
search:
  seed: 1
  physics: auto
  stages:
    - {method: ga, share: 4, generations: 1, population: 8, length: 1, coarse: false, fine: false, manners: 1, vary_screen: false, elites: 1, parents: 1, selection: tournament, tournament: 3, crossover: 0.7, mutate: 1, step: 0.1, hard_mutate: 0, scatter: false}
    - {method: ascent, share: 1, generations: 1, population: 4, length: 1, coarse: false, fine: false, manners: 1, vary_screen: false, delta: 0.02, wins: 1}
  start: []
  finalists: 10
  final_trials: 12
  gaits: 1
