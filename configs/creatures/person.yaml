format: 1
name: person
description: A person of 1.75 m and 70 kg
colour: "#d9694a"
links:
  - {name: trunk, from: [0, 0.98], to: [0, 1.38], mass: 35, radius: 0.105, fragile: true}
  - {name: head, from: [0.015, 1.62], to: [0.015, 1.655], mass: 5.6, radius: 0.095, fragile: true, eye: to,
     shapes: [{from: [0, 1.47], to: [0.005, 1.56], radius: 0.045}]}
  - {name: left-thigh, from: [0, 0.92], to: [0.02, 0.50], mass: 7, radius: 0.068, fragile: true, layer: -1}
  - {name: right-thigh, from: [0, 0.92], to: [0.02, 0.50], mass: 7, radius: 0.068, fragile: true, layer: 1}
  - {name: left-shank, from: [0.02, 0.50], to: [0, 0.08], mass: 3.2, radius: 0.045, fragile: true, layer: -1}
  - {name: right-shank, from: [0.02, 0.50], to: [0, 0.08], mass: 3.2, radius: 0.045, fragile: true, layer: 1}
  - {name: left-foot, from: [-0.04, 0.035], to: [0.15, 0.035], mass: 1, radius: 0.035, layer: -1}
  - {name: right-foot, from: [-0.04, 0.035], to: [0.15, 0.035], mass: 1, radius: 0.035, layer: 1}
  - {name: left-arm, from: [0, 1.40], to: [-0.01, 1.11], mass: 2, radius: 0.042, fragile: true, layer: -1}
  - {name: right-arm, from: [0, 1.40], to: [-0.01, 1.11], mass: 2, radius: 0.042, fragile: true, layer: 1}
  - {name: left-forearm, from: [-0.01, 1.11], to: [0.07, 0.79], mass: 1.5, radius: 0.033, fragile: true, layer: -1}
  - {name: right-forearm, from: [-0.01, 1.11], to: [0.07, 0.79], mass: 1.5, radius: 0.033, fragile: true, layer: 1}
joints:
  - {name: neck, parent: trunk, child: head, at: [0, 1.47], limits: [0, 0]}
  - {name: left-hip, parent: trunk, child: left-thigh, limits: [-35, 90]}
  - {name: right-hip, parent: trunk, child: right-thigh, limits: [-35, 90]}
  - {name: left-knee, parent: left-thigh, child: left-shank, limits: [-130, 8]}
  - {name: right-knee, parent: right-thigh, child: right-shank, limits: [-130, 8]}
  - {name: left-ankle, parent: left-shank, child: left-foot, at: [0, 0.08], limits: [-50, 35]}
  - {name: right-ankle, parent: right-shank, child: right-foot, at: [0, 0.08], limits: [-50, 35]}
  - {name: left-shoulder, parent: trunk, child: left-arm, limits: [-60, 90]}
  - {name: right-shoulder, parent: trunk, child: right-arm, limits: [-60, 90]}
  - {name: left-elbow, parent: left-arm, child: left-forearm, limits: [-15, 130]}
  - {name: right-elbow, parent: right-arm, child: right-forearm, limits: [-15, 130]}
actuators:  # about the peak torques of a fit adult, N·m
  - {joint: left-hip, ks: 6, kd: 0.25, max_torque: 200}
  - {joint: right-hip, ks: 6, kd: 0.25, max_torque: 200}
  - {joint: left-knee, ks: 6, kd: 0.2, max_torque: 220}
  - {joint: right-knee, ks: 6, kd: 0.2, max_torque: 220}
  - {joint: left-ankle, ks: 5, kd: 0.12, max_torque: 180}
  - {joint: right-ankle, ks: 5, kd: 0.12, max_torque: 180}
  - {joint: left-shoulder, ks: 0.7, kd: 0.04, max_torque: 60}
  - {joint: right-shoulder, ks: 0.7, kd: 0.04, max_torque: 60}
  - {joint: left-elbow, ks: 0.4, kd: 0.02, max_torque: 50}
  - {joint: right-elbow, ks: 0.4, kd: 0.02, max_torque: 50}
