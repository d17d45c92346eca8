format: 1
name: horse
description: A horse of 1.55 m at the withers and 500 kg
colour: "#8f5a3a"
links:
  - {name: trunk, from: [-0.50, 1.25], to: [0.46, 1.23], mass: 320, radius: 0.28, fragile: true}
  - {name: head, from: [1.05, 1.86], to: [1.09, 1.83], mass: 44, radius: 0.125, fragile: true, eye: to,
     shapes: [{from: [0.58, 1.35], to: [0.80, 1.62], radius: 0.17}, {from: [0.80, 1.64], to: [1.00, 1.84], radius: 0.125},
              {from: [1.12, 1.79], to: [1.34, 1.58], radius: 0.078}, {from: [1.03, 1.95], to: [1.04, 2.07], radius: 0.026}]}
  - {name: tail, from: [-0.76, 1.40], to: [-1.02, 0.92], mass: 4, radius: 0.055, fragile: true}
  - {name: left-thigh, from: [-0.56, 1.22], to: [-0.42, 0.87], mass: 24, radius: 0.14, fragile: true, layer: -1}
  - {name: right-thigh, from: [-0.56, 1.22], to: [-0.42, 0.87], mass: 24, radius: 0.14, fragile: true, layer: 1}
  - {name: left-gaskin, from: [-0.42, 0.87], to: [-0.66, 0.52], mass: 9, radius: 0.068, fragile: true, layer: -1}
  - {name: right-gaskin, from: [-0.42, 0.87], to: [-0.66, 0.52], mass: 9, radius: 0.068, fragile: true, layer: 1}
  - {name: left-hind-hoof, from: [-0.66, 0.52], to: [-0.60, 0.045], mass: 5, radius: 0.045, layer: -1}
  - {name: right-hind-hoof, from: [-0.66, 0.52], to: [-0.60, 0.045], mass: 5, radius: 0.045, layer: 1}
  - {name: left-arm, from: [0.55, 1.22], to: [0.45, 0.90], mass: 16, radius: 0.11, fragile: true, layer: -1}
  - {name: right-arm, from: [0.55, 1.22], to: [0.45, 0.90], mass: 16, radius: 0.11, fragile: true, layer: 1}
  - {name: left-forearm, from: [0.45, 0.90], to: [0.50, 0.46], mass: 8, radius: 0.06, fragile: true, layer: -1}
  - {name: right-forearm, from: [0.45, 0.90], to: [0.50, 0.46], mass: 8, radius: 0.06, fragile: true, layer: 1}
  - {name: left-fore-hoof, from: [0.50, 0.46], to: [0.51, 0.045], mass: 4, radius: 0.045, layer: -1}
  - {name: right-fore-hoof, from: [0.50, 0.46], to: [0.51, 0.045], mass: 4, radius: 0.045, layer: 1}
joints:
  - {name: neck, parent: trunk, child: head, at: [0.58, 1.35], limits: [-30, 25]}
  - {name: tail, parent: trunk, child: tail, limits: [-60, 25]}
  - {name: left-hip, parent: trunk, child: left-thigh, limits: [-55, 50]}
  - {name: right-hip, parent: trunk, child: right-thigh, limits: [-55, 50]}
  - {name: left-stifle, parent: left-thigh, child: left-gaskin, limits: [-55, 45]}
  - {name: right-stifle, parent: right-thigh, child: right-gaskin, limits: [-55, 45]}
  - {name: left-hock, parent: left-gaskin, child: left-hind-hoof, limits: [-35, 75]}
  - {name: right-hock, parent: right-gaskin, child: right-hind-hoof, limits: [-35, 75]}
  - {name: left-shoulder, parent: trunk, child: left-arm, limits: [-45, 60]}
  - {name: right-shoulder, parent: trunk, child: right-arm, limits: [-45, 60]}
  - {name: left-elbow, parent: left-arm, child: left-forearm, limits: [-25, 80]}
  - {name: right-elbow, parent: right-arm, child: right-forearm, limits: [-25, 80]}
  - {name: left-knee, parent: left-forearm, child: left-fore-hoof, limits: [-110, 12]}
  - {name: right-knee, parent: right-forearm, child: right-fore-hoof, limits: [-110, 12]}
