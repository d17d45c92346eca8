format: 1
description: Teaches any legged body to stand, walk, run, back up and jump as it is told
creature:
  format: 1
  name: stilts
  habitat: land
  links:
    - {name: trunk, from: [0, 0.5], to: [0, 0.8], mass: 3, radius: 0.05, friction: 1, fragile: true, shapes: []}
    - {name: far, from: [0, 0.5], to: [-0.1, 0.02], mass: 1, radius: 0.02, friction: 1, shapes: []}
    - {name: near, from: [0, 0.5], to: [0.1, 0.02], mass: 1, radius: 0.02, friction: 1, shapes: []}
  joints:
    - {name: far, parent: trunk, child: far, angle: 0, limits: [-60, 60]}
    - {name: near, parent: trunk, child: near, angle: 0, limits: [-60, 60]}
  actuators:
    - {type: angular, joint: far, range: [-60, 60], ks: 0.731, kd: 0.0292, max_torque: 31.4}
    - {type: angular, joint: near, range: [-60, 60], ks: 0.731, kd: 0.0292, max_torque: 31.4}
  sensors:
    - {type: touch, link: trunk, end: to}
    - {type: touch, link: far, end: to}
    - {type: touch, link: near, end: to}
    - {type: angle, joint: far, range: [-180, -20]}
    - {type: angle, joint: far, range: [20, 180]}
    - {type: angle, joint: near, range: [-180, -20]}
    - {type: angle, joint: near, range: [20, 180]}
    - {type: ground, link: trunk, ahead: [-0.321, -0.107], range: [0.0257, 8.56]}
    - {type: ground, link: trunk, ahead: [-0.107, 0.107], range: [0.0257, 8.56]}
    - {type: ground, link: trunk, ahead: [0.107, 0.321], range: [0.0257, 8.56]}
    - {type: ground, link: trunk, ahead: [0.321, 0.535], range: [0.0257, 8.56]}
    - {type: ground, link: trunk, ahead: [0.535, 0.749], range: [0.0257, 8.56]}
  anatomy:
    trunk: trunk
    limbs: [far, near]
    feet: [far, near]
    pairs:
      - [far, near]
controller:
  type: agile
  rate: 120
  gaits: [walk, run]
  hidden: [4]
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
  type: steer
  duration: 1
  fitness:
    distance: 1
    height: 0
    upright: 1
    steady_hop: 0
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
    knock: 0
    stretch: 0
    exertion: 0
    stride_error: 0
  feet_only: true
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
  physics: auto
  stages:
    - {method: strides, share: 1, generations: 3, population: 32, length: 1, trials: 1, coarse: false, fine: false, manners: 1, vary_screen: false}
    - {method: ppo, share: 1, generations: 2, population: 32, length: 1, trials: 1, coarse: false, fine: false, manners: 1, vary_screen: false, horizon: 16, updates: 1, epochs: 4, batch: 512, learning_rate: 0.001, descent: soap, halving: 40, discount: 0.97, gae_lambda: 0.95, clip: 0.2, entropy: 0, noise: 0.35, fall_cost: 1, critic: [8]}
  start: []
  finalists: 1
  final_trials: 1
  gaits: 1
