format: 1
name: raptor
description: A two-legged dinosaur of 2.4 m and 45 kg
colour: "#5c9a5a"
links:
  - {name: trunk, from: [-0.14, 0.84], to: [0.30, 0.86], mass: 22, radius: 0.135, fragile: true,
     shapes: [{from: [0.33, 0.78], to: [0.37, 0.66], radius: 0.025}, {from: [0.37, 0.66], to: [0.49, 0.63], radius: 0.018}]}
  - {name: head, from: [0.62, 1.17], to: [0.66, 1.17], mass: 3.5, radius: 0.075, fragile: true, eye: to,
     shapes: [{from: [0.36, 0.90], to: [0.58, 1.14], radius: 0.06}, {from: [0.68, 1.15], to: [0.85, 1.125], radius: 0.047}]}
  - {name: tail, from: [-0.20, 0.87], to: [-0.62, 0.91], mass: 6, radius: 0.075, fragile: true,
     shapes: [{from: [-0.62, 0.915], to: [-1.05, 0.95], radius: 0.045}, {from: [-1.05, 0.955], to: [-1.48, 0.97], radius: 0.022}]}
  - {name: left-thigh, from: [0, 0.82], to: [0.16, 0.55], mass: 3.8, radius: 0.08, fragile: true, layer: -1}
  - {name: right-thigh, from: [0, 0.82], to: [0.16, 0.55], mass: 3.8, radius: 0.08, fragile: true, layer: 1}
  - {name: left-shank, from: [0.16, 0.55], to: [-0.05, 0.25], mass: 1.7, radius: 0.04, fragile: true, layer: -1}
  - {name: right-shank, from: [0.16, 0.55], to: [-0.05, 0.25], mass: 1.7, radius: 0.04, fragile: true, layer: 1}
  - {name: left-tarsus, from: [-0.05, 0.25], to: [0.0, 0.05], mass: 0.7, radius: 0.026, layer: -1}
  - {name: right-tarsus, from: [-0.05, 0.25], to: [0.0, 0.05], mass: 0.7, radius: 0.026, layer: 1}
  - {name: left-toes, from: [-0.05, 0.022], to: [0.15, 0.022], mass: 0.55, radius: 0.022, layer: -1}
  - {name: right-toes, from: [-0.05, 0.022], to: [0.15, 0.022], mass: 0.55, radius: 0.022, layer: 1}
joints:
  - {name: neck, parent: trunk, child: head, at: [0.36, 0.90], limits: [-30, 30]}
  - {name: tail, parent: trunk, child: tail, limits: [-25, 25]}
  - {name: left-hip, parent: trunk, child: left-thigh, limits: [-65, 50]}
  - {name: right-hip, parent: trunk, child: right-thigh, limits: [-65, 50]}
  - {name: left-knee, parent: left-thigh, child: left-shank, limits: [-70, 50]}
  - {name: right-knee, parent: right-thigh, child: right-shank, limits: [-70, 50]}
  - {name: left-ankle, parent: left-shank, child: left-tarsus, limits: [-45, 85]}
  - {name: right-ankle, parent: right-shank, child: right-tarsus, limits: [-45, 85]}
  - {name: left-toe, parent: left-tarsus, child: left-toes, at: [0, 0.05], limits: [-70, 60]}
  - {name: right-toe, parent: right-tarsus, child: right-toes, at: [0, 0.05], limits: [-70, 60]}
