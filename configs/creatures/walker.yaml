format: 1
name: walker
description: Two legs of thigh, shank and foot, joined at one hip
links:  # only the feet may touch the ground
  - {name: left-thigh, from: [0.00, 0.46], to: [0.21, 0.25], mass: 0.3, radius: 0.024, fragile: true, layer: -1}
  - {name: right-thigh, from: [0.00, 0.46], to: [0.21, 0.25], mass: 0.3, radius: 0.024, fragile: true, layer: 1}
  - {name: left-shank, from: [0.21, 0.25], to: [0.02, 0.035], mass: 0.2, radius: 0.016, fragile: true, layer: -1}
  - {name: right-shank, from: [0.21, 0.25], to: [0.02, 0.035], mass: 0.2, radius: 0.016, fragile: true, layer: 1}
  - {name: left-foot, from: [-0.14, 0.00], to: [0.28, 0.00], mass: 0.1, radius: 0.014, layer: -1,
     shapes: [{from: [0.00, 0.02], to: [0.05, 0.02], radius: 0.018}]}
  - {name: right-foot, from: [-0.14, 0.00], to: [0.28, 0.00], mass: 0.1, radius: 0.014, layer: 1,
     shapes: [{from: [0.00, 0.02], to: [0.05, 0.02], radius: 0.018}]}
joints:
  - {name: hip, parent: left-thigh, child: right-thigh, limits: [-80, 80]}
  - {name: left-knee, parent: left-thigh, child: left-shank, angle: -85, limits: [-150, -20]}
  - {name: right-knee, parent: right-thigh, child: right-shank, angle: -85, limits: [-150, -20]}
  - {name: left-ankle, parent: left-shank, child: left-foot, at: [0.02, 0.035], angle: 25, limits: [-60, 70]}
  - {name: right-ankle, parent: right-shank, child: right-foot, at: [0.02, 0.035], angle: 25, limits: [-60, 70]}
actuators:
  - {joint: hip, range: [-30, 30], ks: 0.15, kd: 0.01, max_torque: 6}
  - {joint: left-knee, range: [-105, -70], ks: 0.15, kd: 0.01, max_torque: 6}
  - {joint: right-knee, range: [-105, -70], ks: 0.15, kd: 0.01, max_torque: 6}
  - {joint: left-ankle, range: [20, 30], ks: 0.10, kd: 0, max_torque: 5}
  - {joint: right-ankle, range: [20, 30], ks: 0.10, kd: 0, max_torque: 5}
sensors:
  - {type: touch, link: left-foot, end: from}
  - {type: touch, link: left-foot, end: to}
  - {type: touch, link: right-foot, end: from}
  - {type: touch, link: right-foot, end: to}
  - {type: angle, joint: hip, range: [-180, -15]}
  - {type: angle, joint: hip, range: [-15, -5]}
  - {type: angle, joint: hip, range: [15, 180]}
  - {type: angle, joint: left-knee, range: [-180, -85]}
  - {type: angle, joint: left-knee, range: [-75, 180]}
  - {type: angle, joint: right-knee, range: [-180, -85]}
  - {type: angle, joint: right-knee, range: [-75, 180]}
