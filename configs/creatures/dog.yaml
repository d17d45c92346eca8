format: 1
name: dog
description: A dog of 0.6 m at the shoulder and 25 kg
colour: "#c98a3d"
links:
  - {name: trunk, from: [-0.25, 0.50], to: [0.24, 0.50], mass: 15, radius: 0.08, fragile: true,
     shapes: [{from: [0.03, 0.47], to: [0.20, 0.46], radius: 0.105}]}
  - {name: head, from: [0.39, 0.68], to: [0.42, 0.68], mass: 2.2, radius: 0.065, fragile: true, eye: to,
     shapes: [{from: [0.26, 0.53], to: [0.37, 0.65], radius: 0.055}, {from: [0.44, 0.66], to: [0.54, 0.645], radius: 0.034},
              {from: [0.375, 0.72], to: [0.355, 0.785], radius: 0.018}]}
  - {name: tail, from: [-0.31, 0.54], to: [-0.50, 0.66], mass: 0.2, radius: 0.018, fragile: true}
  - {name: left-thigh, from: [-0.26, 0.48], to: [-0.19, 0.30], mass: 1.4, radius: 0.045, fragile: true, layer: -1}
  - {name: right-thigh, from: [-0.26, 0.48], to: [-0.19, 0.30], mass: 1.4, radius: 0.045, fragile: true, layer: 1}
  - {name: left-shank, from: [-0.19, 0.30], to: [-0.30, 0.15], mass: 0.5, radius: 0.024, fragile: true, layer: -1}
  - {name: right-shank, from: [-0.19, 0.30], to: [-0.30, 0.15], mass: 0.5, radius: 0.024, fragile: true, layer: 1}
  - {name: left-hind-paw, from: [-0.30, 0.15], to: [-0.27, 0.02], mass: 0.25, radius: 0.02, layer: -1}
  - {name: right-hind-paw, from: [-0.30, 0.15], to: [-0.27, 0.02], mass: 0.25, radius: 0.02, layer: 1}
  - {name: left-arm, from: [0.25, 0.48], to: [0.19, 0.31], mass: 0.9, radius: 0.036, fragile: true, layer: -1}
  - {name: right-arm, from: [0.25, 0.48], to: [0.19, 0.31], mass: 0.9, radius: 0.036, fragile: true, layer: 1}
  - {name: left-forearm, from: [0.19, 0.31], to: [0.22, 0.11], mass: 0.5, radius: 0.022, fragile: true, layer: -1}
  - {name: right-forearm, from: [0.19, 0.31], to: [0.22, 0.11], mass: 0.5, radius: 0.022, fragile: true, layer: 1}
  - {name: left-forepaw, from: [0.22, 0.11], to: [0.24, 0.02], mass: 0.25, radius: 0.02, layer: -1}
  - {name: right-forepaw, from: [0.22, 0.11], to: [0.24, 0.02], mass: 0.25, radius: 0.02, layer: 1}
joints:
  - {name: neck, parent: trunk, child: head, at: [0.26, 0.53], limits: [-30, 30]}
  - {name: tail, parent: trunk, child: tail, limits: [-40, 40]}
  - {name: left-hip, parent: trunk, child: left-thigh, limits: [-60, 55]}
  - {name: right-hip, parent: trunk, child: right-thigh, limits: [-60, 55]}
  - {name: left-stifle, parent: left-thigh, child: left-shank, limits: [-60, 45]}
  - {name: right-stifle, parent: right-thigh, child: right-shank, limits: [-60, 45]}
  - {name: left-hock, parent: left-shank, child: left-hind-paw, limits: [-45, 65]}
  - {name: right-hock, parent: right-shank, child: right-hind-paw, limits: [-45, 65]}
  - {name: left-shoulder, parent: trunk, child: left-arm, limits: [-50, 65]}
  - {name: right-shoulder, parent: trunk, child: right-arm, limits: [-50, 65]}
  - {name: left-elbow, parent: left-arm, child: left-forearm, limits: [-28, 90]}
  - {name: right-elbow, parent: right-arm, child: right-forearm, limits: [-28, 90]}
  - {name: left-wrist, parent: left-forearm, child: left-forepaw, limits: [-100, 30]}
  - {name: right-wrist, parent: right-forearm, child: right-forepaw, limits: [-100, 30]}
