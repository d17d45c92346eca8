format: 1
name: biped
description: A body on two legs of two parts each
links:
  - {name: body, from: [-0.13, 0.36], to: [0.13, 0.36], mass: 1.0, radius: 0.07, fragile: true}
  - {name: back-thigh, from: [-0.13, 0.33], to: [-0.22, 0.18], mass: 0.25, radius: 0.025}
  - {name: back-shin, from: [-0.22, 0.18], to: [-0.20, 0.00], mass: 0.2, radius: 0.018}
  - {name: front-thigh, from: [0.13, 0.33], to: [0.22, 0.18], mass: 0.25, radius: 0.025}
  - {name: front-shin, from: [0.22, 0.18], to: [0.20, 0.00], mass: 0.2, radius: 0.018}
joints:
  - {name: back-hip, parent: body, child: back-thigh, limits: [-35, 45]}
  - {name: back-knee, parent: back-thigh, child: back-shin, limits: [-35, 45]}
  - {name: front-hip, parent: body, child: front-thigh, limits: [-45, 35]}
  - {name: front-knee, parent: front-thigh, child: front-shin, limits: [-45, 35]}
actuators:
  - {joint: back-hip, ks: 0.1, kd: 0.004, max_torque: 3}
  - {joint: back-knee, ks: 0.1, kd: 0.004, max_torque: 3}
  - {joint: front-hip, ks: 0.1, kd: 0.004, max_torque: 3}
  - {joint: front-knee, ks: 0.1, kd: 0.004, max_torque: 3}
