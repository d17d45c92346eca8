format: 1
description: Evolve a body's proportions along with its gait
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
  periods: [0.1, 2]
  shared_period: false
world:
  medium: air
  gravity: 9.81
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
    upright: 1.5
    effort: 0
    strain: 1
    jitter: 1.5
    fade: 1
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
  varied: true
  count: 3
  rates: [240, 360, 480]
  iterations: 10
  tilt: 1.5
  drop: 0.01
  heading: 5
  bend: 5
  worst: 0.5
  screen: 0.4
  keep: 1
  report: 1
search:
  seed: 1
  physics: auto
  stages:
    - {method: reshape, share: 1, generations: 7, population: 2, length: 1, coarse: false, fine: false, manners: 1, vary_screen: false, rounds: 1, learners: 32, sigma: 0.04}
  start: []
  finalists: 10
  final_trials: 6
  finals: 0.01
  gaits: 3
  budget:
    links: 11
    length: 1.8
    longest: 0.5
    shortest: 0.06
    trunk_mass: 0.8
    density: 2
    torque: 4
    stiffness: 0.08
    hertz: 3
    stretch: 2
    slide: 0.25
