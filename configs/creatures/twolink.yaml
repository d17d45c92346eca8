format: 1
name: twolink
description: Two links and one hinge
links:
  - {name: back, from: [0.00, 0.25], to: [-0.30, 0.00], mass: 0.2, radius: 0.018, friction: 0.4}
  - {name: front, from: [0.00, 0.25], to: [0.20, 0.00], mass: 0.2, radius: 0.018}
joints:
  - {name: hinge, parent: back, child: front, angle: 85, limits: [15, 185]}
actuators:
  - {joint: hinge, range: [50, 150], ks: 0.02, kd: 0.001, max_torque: 2.5}
sensors:
  - {type: touch, link: back, end: to}
  - {type: touch, link: back, end: from}
  - {type: touch, link: front, end: to}
  - {type: angle, joint: hinge, range: [-180, 75]}
  - {type: angle, joint: hinge, range: [75, 115]}
  - {type: angle, joint: hinge, range: [115, 240]}
