format: 1
name: bird
description: A tern whose arm beats a broad wing up and down, with a tail to steer by
colour: "#6f8fb3"
links:
  - {name: body, from: [-0.12, 0.06], to: [0.12, 0.06], mass: 0.21, radius: 0.045, eye: to,
     shapes: [{from: [0.13, 0.065], to: [0.19, 0.08], radius: 0.032}, {from: [0.21, 0.078], to: [0.265, 0.07], radius: 0.008}]}
  - {name: arm, from: [0.13, 0.085], to: [0.0, 0.085], mass: 0.025, radius: 0.012, wing: true, width: 0.3, layer: 1}
  - {name: hand, from: [0.0, 0.085], to: [-0.17, 0.085], mass: 0.045, radius: 0.009, wing: true, width: 1.6, layer: 1}
  - {name: tail, from: [-0.15, 0.06], to: [-0.29, 0.06], mass: 0.02, radius: 0.01, wing: true, width: 0.35}
joints:
  - {name: shoulder, parent: body, child: arm, limits: [-75, 75]}
  - {name: wrist, parent: arm, child: hand, limits: [-85, 85]}
  - {name: tail, parent: body, child: tail, limits: [-40, 40]}
