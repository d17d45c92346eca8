format: 1
description: A Sensor-Actuator Network for any body
creature:
  format: 1
  name: stick
  description: A stick figure
  habitat: land
  links:
    - {name: body, from: [0, 0.5], to: [0.02, 0.95], mass: 0.901, radius: 0.0191, friction: 1, fragile: false, shapes: []}
    - {name: a-1, from: [0, 0.5], to: [0.06, 0.26], mass: 0.495, radius: 0.0191, friction: 1, fragile: false, shapes: []}
    - {name: a-2, from: [0.06, 0.26], to: [0, 0], mass: 0.534, radius: 0.0191, friction: 1, fragile: false, shapes: []}
    - {name: b-1, from: [0, 0.5], to: [0.02, 0.25], mass: 0.502, radius: 0.0191, friction: 1, fragile: false, shapes: []}
    - {name: b-2, from: [0.02, 0.25], to: [-0.06, 0], mass: 0.525, radius: 0.0191, friction: 1, fragile: false, shapes: []}
    - {name: head, from: [0.02, 0.95], to: [0.06, 1.08], mass: 0.272, radius: 0.0191, friction: 1, fragile: false, shapes: []}
    - {name: c, from: [0.02, 0.88], to: [0.05, 0.6], mass: 0.563, radius: 0.0191, friction: 1, fragile: false, shapes: []}
    - {name: d, from: [0.02, 0.88], to: [-0.04, 0.6], mass: 0.573, radius: 0.0191, friction: 1, fragile: false, shapes: []}
  joints:
    - {name: a-1, parent: body, child: a-1, angle: 0}
    - {name: a-2, parent: a-1, child: a-2, angle: 0}
    - {name: b-1, parent: body, child: b-1, angle: 0}
    - {name: b-2, parent: b-1, child: b-2, angle: 0}
    - {name: head, parent: body, child: head, angle: 0}
    - {name: c, parent: body, child: c, angle: 0}
    - {name: d, parent: body, child: d, angle: 0}
  actuators:
    - {type: angular, joint: a-1, range: [-60, 60], ks: 0.408, kd: 0.0163, max_torque: 17.5}
    - {type: angular, joint: a-2, range: [-60, 60], ks: 0.408, kd: 0.0163, max_torque: 17.5}
    - {type: angular, joint: b-1, range: [-60, 60], ks: 0.408, kd: 0.0163, max_torque: 17.5}
    - {type: angular, joint: b-2, range: [-60, 60], ks: 0.408, kd: 0.0163, max_torque: 17.5}
    - {type: angular, joint: head, range: [-60, 60], ks: 0.32, kd: 0.0128, max_torque: 17.5}
    - {type: angular, joint: c, range: [-60, 60], ks: 0.408, kd: 0.0163, max_torque: 17.5}
    - {type: angular, joint: d, range: [-60, 60], ks: 0.408, kd: 0.0163, max_torque: 17.5}
  sensors:
    - {type: touch, link: a-2, end: to}
    - {type: touch, link: b-2, end: to}
    - {type: touch, link: head, end: to}
    - {type: touch, link: c, end: to}
    - {type: touch, link: d, end: to}
    - {type: angle, joint: a-1, range: [-180, -20]}
    - {type: angle, joint: a-1, range: [20, 180]}
    - {type: angle, joint: a-2, range: [-180, -20]}
    - {type: angle, joint: a-2, range: [20, 180]}
    - {type: angle, joint: b-1, range: [-180, -20]}
    - {type: angle, joint: b-1, range: [20, 180]}
    - {type: angle, joint: b-2, range: [-180, -20]}
    - {type: angle, joint: b-2, range: [20, 180]}
    - {type: angle, joint: head, range: [-180, -20]}
    - {type: angle, joint: head, range: [20, 180]}
    - {type: angle, joint: c, range: [-180, -20]}
    - {type: angle, joint: c, range: [20, 180]}
    - {type: angle, joint: d, range: [-180, -20]}
    - {type: angle, joint: d, range: [20, 180]}
controller:
  type: san
  rate: 120
  hidden: 12
  delays: [0.02, 0.4]
  gentle: true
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
    upright: 1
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
  report: 3
search:
  seed: 1
  generations: 4
  physics: auto
  stages:
    - {method: cma, share: 1, population: 8, length: 1, coarse: false, fine: false, manners: 1, vary_screen: false, sigma: 0.05, covariance: diagonal}
  start: []
  finalists: 2
  final_trials: 2
  gaits: 3
