format: 1
name: twolink
description: Two links and one hinge
links:
  - {name: back, from: [0.00, 0.20], to: [-0.30, 0.00], mass: 0.35, radius: 0.018}
  - {name: front, from: [0.00, 0.20], to: [0.10, 0.00], mass: 0.15, radius: 0.018}
joints:
  - {name: hinge, parent: back, child: front, angle: 85, limits: [15, 185]}
actuators:
  - {joint: hinge, range: [55, 125], ks: 0.03, kd: 0.001, max_torque: 1.5}
sensors:
  - {type: touch, link: back, end: to}
  - {type: touch, link: back, end: from}
  - {type: touch, link: front, end: to}
  - {type: angle, joint: hinge, range: [-180, 75]}
  - {type: angle, joint: hinge, range: [75, 115]}
  - {type: angle, joint: hinge, range: [115, 240]}
