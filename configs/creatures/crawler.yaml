format: 1
name: crawler
description: A low grub that hauls itself along with two pistons
links:
  - {name: tail, from: [-0.15, 0.06], to: [-0.28, 0.00], mass: 0.2, radius: 0.018}
  - {name: back, from: [0.00, 0.08], to: [-0.15, 0.06], mass: 0.3, radius: 0.026}
  - {name: chest, from: [0.00, 0.08], to: [0.15, 0.06], mass: 0.3, radius: 0.026}
  - {name: claw, from: [0.15, 0.06], to: [0.28, 0.00], mass: 0.2, radius: 0.018}
joints:
  - {name: waist, parent: back, child: chest, limits: [-50, 40], spring: {ks: 0.08, kd: 0.003}}
  - {name: hip, parent: back, child: tail, limits: [-10, 100]}
  - {name: shoulder, parent: chest, child: claw, limits: [-100, 10]}
actuators:  # ks in N/m, kd in N·s/m
  - {type: linear, name: rear, parent: back, child: tail, from: [-0.05, 0.03], to: [-0.22, 0.01],
     range: [0.12, 0.17], ks: 700, kd: 20, max_force: 40}
  - {type: linear, name: front, parent: chest, child: claw, from: [0.05, 0.03], to: [0.22, 0.01],
     range: [0.12, 0.17], ks: 700, kd: 20, max_force: 40}
sensors:
  - {type: touch, link: tail, end: to}
  - {type: touch, link: claw, end: to}
  - {type: length, actuator: rear, range: [0, 0.135]}
  - {type: length, actuator: rear, range: [0.155, 1]}
  - {type: length, actuator: front, range: [0, 0.135]}
  - {type: length, actuator: front, range: [0.155, 1]}
  - {type: angle, joint: waist, range: [-180, -5]}
  - {type: angle, joint: waist, range: [10, 180]}
