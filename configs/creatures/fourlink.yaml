format: 1
name: fourlink
description: A chain of four links with a back that flexes
links:
  - {name: hind, from: [-0.21, 0.18], to: [-0.31, 0.00], mass: 0.15, radius: 0.016}
  - {name: loin, from: [0.00, 0.23], to: [-0.21, 0.18], mass: 0.3, radius: 0.022}
  - {name: chest, from: [0.00, 0.23], to: [0.21, 0.18], mass: 0.3, radius: 0.022}
  - {name: fore, from: [0.21, 0.18], to: [0.31, 0.00], mass: 0.15, radius: 0.016}
joints:
  - {name: hip, parent: loin, child: hind, limits: [-90, 90]}
  - {name: spine, parent: loin, child: chest, limits: [-80, 80]}
  - {name: shoulder, parent: chest, child: fore, limits: [-90, 90]}
actuators:
  - {joint: hip, range: [-35, 35], ks: 0.04, kd: 0.0015, max_torque: 2}
  - {joint: spine, range: [-25, 25], ks: 0.06, kd: 0.002, max_torque: 3}
  - {joint: shoulder, range: [-35, 35], ks: 0.04, kd: 0.0015, max_torque: 2}
sensors:
  - {type: touch, link: hind, end: to}
  - {type: touch, link: loin, end: to}
  - {type: touch, link: loin, end: from}
  - {type: touch, link: chest, end: to}
  - {type: touch, link: fore, end: to}
  - {type: angle, joint: hip, range: [-180, -15]}
  - {type: angle, joint: hip, range: [15, 180]}
  - {type: angle, joint: spine, range: [-180, -10]}
  - {type: angle, joint: spine, range: [10, 180]}
  - {type: angle, joint: shoulder, range: [-180, -15]}
  - {type: angle, joint: shoulder, range: [15, 180]}
