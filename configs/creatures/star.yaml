format: 1
name: star
description: Three arms that meet at one point
links:
  - {name: top, from: [0.00, 0.10], to: [0.00, 0.30], mass: 0.2, radius: 0.016}
  - {name: left, from: [0.00, 0.10], to: [-0.173, 0.00], mass: 0.2, radius: 0.016}
  - {name: right, from: [0.00, 0.10], to: [0.173, 0.00], mass: 0.2, radius: 0.016}
joints:
  - {name: left, parent: top, child: left, angle: 120, limits: [45, 175]}
  - {name: right, parent: top, child: right, angle: -120, limits: [-175, -45]}
actuators:
  - {joint: left, range: [95, 145], ks: 0.025, kd: 0.001, max_torque: 1.2}
  - {joint: right, range: [-145, -95], ks: 0.025, kd: 0.001, max_torque: 1.2}
sensors:
  - {type: touch, link: top, end: to}
  - {type: touch, link: left, end: to}
  - {type: touch, link: right, end: to}
  - {type: touch, link: top, end: from}
  - {type: angle, joint: left, range: [0, 110]}
  - {type: angle, joint: left, range: [130, 240]}
  - {type: angle, joint: right, range: [-240, -130]}
  - {type: angle, joint: right, range: [-110, 0]}
