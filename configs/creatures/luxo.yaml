format: 1
name: luxo
description: A desk lamp that hops on its foot
links:
  - {name: foot, from: [-0.14, 0.00], to: [0.14, 0.00], mass: 0.05, radius: 0.012}
  - {name: leg, from: [0.00, 0.00], to: [-0.125, 0.2165], mass: 0.10, radius: 0.01, fragile: true}
  - name: head
    from: [-0.125, 0.2165]
    to: [0.09, 0.34]
    mass: 0.30
    radius: 0.01
    fragile: true
    shapes:  # the shade
      - {from: [0.075, 0.35], to: [0.115, 0.325], radius: 0.026}
      - {from: [0.12, 0.29], to: [0.15, 0.34], radius: 0.016}
    centre: [0.0, 0.29]
joints:
  - {name: ankle, parent: foot, child: leg, angle: -60, limits: [-110, -10]}
  - {name: neck, parent: leg, child: head, angle: 90, limits: [30, 170]}
actuators:
  - {joint: ankle, range: [-70, -50], ks: 0.05, kd: 0.001, max_torque: 2}
  - {joint: neck, range: [60, 150], ks: 0.04, kd: 0.001, max_torque: 2.5}
sensors:
  - {type: touch, link: foot, end: from}
  - {type: touch, link: foot, end: to}
  - {type: angle, joint: ankle, range: [-180, -70]}
  - {type: angle, joint: ankle, range: [-53, 180]}
  - {type: angle, joint: neck, range: [-100, 75]}
  - {type: angle, joint: neck, range: [140, 180]}
