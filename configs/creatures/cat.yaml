format: 1
name: cat
description: A drawn cat of 4.7 kg, which wears its picture
colour: "#f5a142"
skin: {image: cat.png, origin: [520, 785], pixels_per_metre: 1600}
links:
  - {name: trunk, from: [-0.1, 0.212], to: [0.103, 0.212], mass: 2.7, radius: 0.062, fragile: true}
  - {name: head, from: [0.131, 0.244], to: [0.2, 0.322], mass: 0.4, radius: 0.045, fragile: true}
  - {name: tail, from: [-0.147, 0.237], to: [-0.225, 0.3], mass: 0.04, radius: 0.018, fragile: true}
  - {name: tail-tip, from: [-0.225, 0.3], to: [-0.233, 0.416], mass: 0.03, radius: 0.018, fragile: true}
  - {name: left-thigh, from: [-0.1, 0.19], to: [-0.081, 0.125], mass: 0.26, radius: 0.028, fragile: true, layer: -1}
  - {name: right-thigh, from: [-0.1, 0.19], to: [-0.081, 0.125], mass: 0.26, radius: 0.028, fragile: true, layer: 1}
  - {name: left-shank, from: [-0.081, 0.125], to: [-0.107, 0.071], mass: 0.1, radius: 0.02, fragile: true, layer: -1}
  - {name: right-shank, from: [-0.081, 0.125], to: [-0.107, 0.071], mass: 0.1, radius: 0.02, fragile: true, layer: 1}
  - {name: left-hind-paw, from: [-0.107, 0.071], to: [-0.089, 0.022], mass: 0.06, radius: 0.02, layer: -1}
  - {name: right-hind-paw, from: [-0.107, 0.071], to: [-0.089, 0.022], mass: 0.06, radius: 0.02, layer: 1}
  - {name: left-arm, from: [0.106, 0.19], to: [0.094, 0.122], mass: 0.18, radius: 0.025, fragile: true, layer: -1}
  - {name: right-arm, from: [0.106, 0.19], to: [0.094, 0.122], mass: 0.18, radius: 0.025, fragile: true, layer: 1}
  - {name: left-forearm, from: [0.094, 0.122], to: [0.101, 0.059], mass: 0.1, radius: 0.02, fragile: true, layer: -1}
  - {name: right-forearm, from: [0.094, 0.122], to: [0.101, 0.059], mass: 0.1, radius: 0.02, fragile: true, layer: 1}
  - {name: left-forepaw, from: [0.101, 0.059], to: [0.115, 0.022], mass: 0.06, radius: 0.02, layer: -1}
  - {name: right-forepaw, from: [0.101, 0.059], to: [0.115, 0.022], mass: 0.06, radius: 0.02, layer: 1}
joints:
  - {name: neck, parent: trunk, child: head, limits: [-15, 15]}
  - {name: tail, parent: trunk, child: tail, limits: [-20, 40]}
  - {name: tail-tip, parent: tail, child: tail-tip, limits: [-30, 40]}
  - {name: left-hip, parent: trunk, child: left-thigh, limits: [-60, 55]}
  - {name: right-hip, parent: trunk, child: right-thigh, limits: [-60, 55]}
  - {name: left-stifle, parent: left-thigh, child: left-shank, limits: [-60, 40]}
  - {name: right-stifle, parent: right-thigh, child: right-shank, limits: [-60, 40]}
  - {name: left-hock, parent: left-shank, child: left-hind-paw, limits: [-40, 65]}
  - {name: right-hock, parent: right-shank, child: right-hind-paw, limits: [-40, 65]}
  - {name: left-shoulder, parent: trunk, child: left-arm, limits: [-50, 65]}
  - {name: right-shoulder, parent: trunk, child: right-arm, limits: [-50, 65]}
  - {name: left-elbow, parent: left-arm, child: left-forearm, limits: [-20, 90]}
  - {name: right-elbow, parent: right-arm, child: right-forearm, limits: [-20, 90]}
  - {name: left-wrist, parent: left-forearm, child: left-forepaw, limits: [-90, 25]}
  - {name: right-wrist, parent: right-forearm, child: right-forepaw, limits: [-90, 25]}
