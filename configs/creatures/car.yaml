format: 1
name: car
description: A buggy on two sprung wheels, each with a motor that holds a speed
colour: "#d9534a"
links:
  - {name: chassis, from: [-0.25, 0.25], to: [0.25, 0.25], mass: 4, radius: 0.045, fragile: true,
     shapes: [{from: [-0.16, 0.31], to: [0.03, 0.31], radius: 0.065}]}
  - {name: rear-arm, from: [-0.12, 0.23], to: [-0.31, 0.12], mass: 0.4, radius: 0.018, layer: 1}
  - {name: front-arm, from: [0.12, 0.23], to: [0.31, 0.12], mass: 0.4, radius: 0.018, layer: 1}
  - {name: rear-wheel, from: [-0.31, 0.12], to: [-0.31, 0.12], mass: 0.7, radius: 0.12, colour: "#555b66", layer: 0}
  - {name: front-wheel, from: [0.31, 0.12], to: [0.31, 0.12], mass: 0.7, radius: 0.12, colour: "#555b66", layer: 0}
joints:
  - {name: rear-spring, parent: chassis, child: rear-arm, limits: [-40, 30], spring: {ks: 0.35, kd: 0.02, rest: 10}}
  - {name: front-spring, parent: chassis, child: front-arm, limits: [-30, 40], spring: {ks: 0.35, kd: 0.02, rest: -10}}
  - {name: rear-axle, parent: rear-arm, child: rear-wheel}
  - {name: front-axle, parent: front-arm, child: front-wheel}
actuators:
  - {type: speed, joint: rear-axle, range: [-2400, 2400], max_torque: 2}
  - {type: speed, joint: front-axle, range: [-2400, 2400], max_torque: 2}
sensors:
  - {type: touch, link: rear-wheel}
  - {type: touch, link: front-wheel}
  - {type: ground, link: chassis, ahead: [0.4, 0.8]}
