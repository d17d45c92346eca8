format: 1
name: sampler
description: One of every part
habitat: land
links:
  - name: trunk
    from: [-0.15, 0.2]
    to: [0.15, 0.2]
    mass: 0.8
    radius: 0.03
    fragile: true
    centre: [0.01, 0.2]
    inertia: 0.008
    width: 0.1
    shapes: [{from: [0.15, 0.23], to: [0.15, 0.23], radius: 0.04}]
  - {name: hind, from: [-0.15, 0.2], to: [-0.2, 0], mass: 0.15, friction: 0.8, layer: -1}
  - {name: fore, from: [0.15, 0.2], to: [0.2, 0], mass: 0.15}
  - {name: tail, from: [-0.15, 0.2], to: [-0.3, 0.3]}
joints:
  - {name: hip, parent: trunk, child: hind, angle: 10, limits: [-30, 50]}
  - {name: shoulder, parent: trunk, child: fore, limits: [-40, 40]}
  - {parent: trunk, child: tail, at: [-0.15, 0.2], spring: {ks: 0.02, kd: 0.001, rest: 5}}
actuators:
  - {joint: hip, range: [-20, 40], ks: 0.08, kd: 0.002, max_torque: 2}
  - type: linear
    name: ram
    parent: trunk
    child: fore
    from: [0, 0.2]
    to: [0.175, 0.1]
    range: [0.17, 0.23]
    ks: 400
    kd: 10
    max_force: 30
sensors:
  - {type: touch, link: hind, end: to}
  - {type: angle, joint: hip, range: [-180, 5]}
  - {type: length, actuator: ram, range: [0.2, 1]}
  - {type: eye, link: trunk, end: to, range: [-20, 20]}
