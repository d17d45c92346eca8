format: 1
name: bounder
description: A trunk that bounds along on two two-part legs
links:
  - {name: trunk, from: [-0.24, 0.30], to: [0.24, 0.30], mass: 1.0, radius: 0.04, fragile: true}
  - {name: hind-thigh, from: [-0.22, 0.30], to: [-0.14, 0.15], mass: 0.2, radius: 0.022}
  - {name: hind-shank, from: [-0.14, 0.15], to: [-0.25, 0.00], mass: 0.15, radius: 0.015}
  - {name: fore-thigh, from: [0.22, 0.30], to: [0.14, 0.15], mass: 0.2, radius: 0.022}
  - {name: fore-shank, from: [0.14, 0.15], to: [0.25, 0.00], mass: 0.15, radius: 0.015}
joints:
  - {name: hip, parent: trunk, child: hind-thigh, limits: [-80, 60]}
  - {name: knee, parent: hind-thigh, child: hind-shank, limits: [-70, 60]}
  - {name: shoulder, parent: trunk, child: fore-thigh, limits: [-60, 80]}
  - {name: elbow, parent: fore-thigh, child: fore-shank, limits: [-60, 70]}
actuators:
  - {joint: hip, range: [-35, 25], ks: 0.08, kd: 0.003, max_torque: 4}
  - {joint: knee, range: [-25, 25], ks: 0.08, kd: 0.003, max_torque: 4}
  - {joint: shoulder, range: [-25, 35], ks: 0.08, kd: 0.003, max_torque: 4}
  - {joint: elbow, range: [-25, 25], ks: 0.08, kd: 0.003, max_torque: 4}
sensors:
  - {type: touch, link: hind-shank, end: to}
  - {type: touch, link: fore-shank, end: to}
  - {type: angle, joint: hip, range: [-180, -20]}
  - {type: angle, joint: hip, range: [10, 180]}
  - {type: angle, joint: shoulder, range: [-180, -10]}
  - {type: angle, joint: shoulder, range: [20, 180]}
  - {type: angle, joint: knee, range: [-180, -10]}
  - {type: angle, joint: elbow, range: [10, 180]}
