format: 1
name: luxo
description: A desk lamp that hops on its foot
links:
  - name: foot
    from: [-0.19, 0.00]
    to: [0.19, 0.00]
    mass: 0.05
    radius: 0.014
    shapes: [{from: [-0.04, 0.016], to: [0.04, 0.016], radius: 0.016}]
  - {name: leg, from: [0.00, 0.03], to: [-0.13, 0.255], mass: 0.10, radius: 0.011, fragile: true}
  - name: head
    from: [-0.13, 0.255]
    to: [0.07, 0.37]
    mass: 0.30
    radius: 0.011
    fragile: true
    centre: [0.02, 0.34]
    shapes:  # the shade
      - {from: [0.065, 0.385], to: [0.11, 0.355], radius: 0.032}
      - {from: [0.112, 0.305], to: [0.158, 0.372], radius: 0.016}
joints:  # each reads the angle between its two links
  - {name: ankle, parent: foot, child: leg, angle: -60, limits: [-120, -15]}
  - {name: neck, parent: leg, child: head, angle: 90, limits: [20, 180]}
actuators:
  - {joint: ankle, range: [-70, -50], ks: 0.05, kd: 0.001, max_torque: 2}
  - {joint: neck, range: [60, 150], ks: 0.04, kd: 0.001, max_torque: 2}
sensors:
  - {type: touch, link: foot, end: from}
  - {type: touch, link: foot, end: to}
  - {type: angle, joint: ankle, range: [-180, -70]}
  - {type: angle, joint: ankle, range: [-53, 180]}
  - {type: angle, joint: neck, range: [-100, 75]}
  - {type: angle, joint: neck, range: [140, 180]}
