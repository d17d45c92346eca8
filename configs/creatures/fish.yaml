format: 1
name: fish
description: A fish that sees left, ahead and right, and beats a two-part tail
habitat: water
links:  # `width` is the size into the screen: a fin's blade
  - {name: head, from: [0.10, 0.00], to: [0.15, 0.00], mass: 0.2, radius: 0.034}
  - {name: body, from: [-0.07, 0.00], to: [0.09, 0.00], mass: 1.0, radius: 0.046}
  - {name: tail, from: [-0.09, 0.00], to: [-0.21, 0.00], mass: 0.3, radius: 0.026}
  - name: fin
    from: [-0.22, 0.00]
    to: [-0.31, 0.00]
    mass: 0.1
    radius: 0.011
    width: 0.04
    shapes:
      - {from: [-0.25, 0.00], to: [-0.34, 0.035], radius: 0.009}
      - {from: [-0.25, 0.00], to: [-0.34, -0.035], radius: 0.009}
joints:
  - {name: neck, parent: body, child: head, limits: [0, 0]}
  - {name: spine, parent: body, child: tail, limits: [-70, 70]}
  - {name: wrist, parent: tail, child: fin, limits: [-85, 85]}
actuators:
  - {joint: spine, range: [-20, 20], ks: 0.003, kd: 0.001, max_torque: 1}
  - {joint: wrist, range: [-40, 40], ks: 0.006, kd: 0.001, max_torque: 1}
sensors:
  - {type: eye, link: body, end: to, range: [10, 180]}
  - {type: eye, link: body, end: to, range: [-10, 10]}
  - {type: eye, link: body, end: to, range: [-180, -10]}
  - {type: angle, joint: spine, range: [-180, -25]}
  - {type: angle, joint: spine, range: [-25, 25]}
  - {type: angle, joint: spine, range: [25, 180]}
