format: 1
name: cart
description: A little wagon that punts itself along with a pole
links:
  - name: chassis
    from: [-0.11, 0.00]
    to: [0.11, 0.00]
    mass: 0.10
    radius: 0.01
    friction: 0.15  # its wheels do not turn, so they slide instead
    shapes:
      - {from: [-0.11, 0.02], to: [-0.11, 0.02], radius: 0.03}
      - {from: [0.11, 0.02], to: [0.11, 0.02], radius: 0.03}
      - {from: [-0.14, 0.055], to: [0.14, 0.055], radius: 0.012}
  - {name: pole, from: [0.00, 0.055], to: [0.00, 0.235], mass: 0.10, radius: 0.009, layer: 1}
joints:
  - {name: pivot, parent: chassis, child: pole}
actuators:
  - {joint: pivot, range: [-140, 140], ks: 0.002, kd: 0.0001, max_torque: 0.8}
sensors:
  - {type: touch, link: chassis, end: from}
  - {type: touch, link: chassis, end: to}
  - {type: touch, link: pole, end: from}
  - {type: touch, link: pole, end: to}
  - {type: angle, joint: pivot, range: [-180, -120]}
  - {type: angle, joint: pivot, range: [120, 180]}
