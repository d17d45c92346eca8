format: 1
description: PPO for any body (evogait train ppo)
creature:
  format: 1
  name: twolink
  description: Two links and one hinge
  habitat: land
  links:
    - {name: back, from: [0, 0.25], to: [-0.3, 0], mass: 0.2, radius: 0.018, friction: 0.4, shapes: []}
    - {name: front, from: [0, 0.25], to: [0.2, 0], mass: 0.2, radius: 0.018, friction: 1, shapes: []}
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
  type: mlp
  rate: 60
  hidden: [3, 2]
  observation: compact
  scales: [2, 2, 2]
  mean: [1, 0, 0.143, 0, 0, 0, 0.2618, 0, 0.5, 0.5]
  spread: [0.5, 0.5, 0.0893, 1.15, 0.573, 3.21, 0.989, 6.42, 0.5, 0.5]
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
    upright: 0
    steady_hop: 0
    effort: 0
    strain: 1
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
    knock: 0
    stretch: 0
  feet_only: false
  duty: 0.2
trials:
  varied: true
  count: 3
  rates: [240, 360, 480]
  iterations: 10
  tilt: 1
  drop: 0.01
  heading: 5
  bend: 5
  worst: 0.5
  screen: 0.4
  keep: 0.25
  report: 1
search:
  seed: 1
  generations: 4
  physics: auto
  stages:
    - {method: ppo, share: 1, population: 8, length: 1, coarse: false, fine: false, manners: 1, vary_screen: false, horizon: 16, updates: 2, epochs: 2, batch: 64, learning_rate: 0.001, halving: 40, discount: 0.995, gae_lambda: 0.95, clip: 0.2, entropy: 0, noise: 0.8, fall_cost: 1, critic: [4, 3]}
  start: []
  finalists: 2
  final_trials: 2
  gaits: 1
