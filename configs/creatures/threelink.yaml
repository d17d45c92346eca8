format: 1
name: threelink
description: An arch of three links
links:
  - {name: back, from: [-0.14, 0.18], to: [-0.24, 0.00], mass: 0.15, radius: 0.016}
  - {name: middle, from: [-0.14, 0.18], to: [0.14, 0.18], mass: 0.4, radius: 0.022}
  - {name: front, from: [0.14, 0.18], to: [0.24, 0.00], mass: 0.15, radius: 0.016}
joints:
  - {name: hip, parent: middle, child: back, limits: [-90, 90]}
  - {name: shoulder, parent: middle, child: front, limits: [-90, 90]}
actuators:
  - {joint: hip, range: [-35, 35], ks: 0.03, kd: 0.001, max_torque: 1.5}
  - {joint: shoulder, range: [-35, 35], ks: 0.03, kd: 0.001, max_torque: 1.5}
sensors:
  - {type: touch, link: back, end: to}
  - {type: touch, link: middle, end: from}
  - {type: touch, link: middle, end: to}
  - {type: touch, link: front, end: to}
  - {type: angle, joint: hip, range: [-180, -15]}
  - {type: angle, joint: hip, range: [15, 180]}
  - {type: angle, joint: shoulder, range: [-180, -15]}
  - {type: angle, joint: shoulder, range: [15, 180]}
