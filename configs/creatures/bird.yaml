format: 1
name: bird
description: A bird of 0.3 kg whose arm beats a broad wing up and down, with a tail to steer by
colour: "#6f8fb3"
links:
  - {name: body, from: [-0.13, 0.06], to: [0.17, 0.07], mass: 0.21, centre: [-0.06, 0.055], radius: 0.03, eye: to,
     shapes: [{from: [-0.09, 0.052], to: [0.03, 0.05], radius: 0.05}, {from: [0.2, 0.068], to: [0.25, 0.06], radius: 0.007}]}
  - {name: arm, from: [0.13, 0.08], to: [0.0, 0.08], mass: 0.025, radius: 0.012, wing: true, width: 0.3, layer: 1}
  - {name: hand, from: [0.0, 0.08], to: [-0.17, 0.08], mass: 0.045, radius: 0.009, wing: true, width: 1.5, layer: 1}
  - {name: tail, from: [-0.15, 0.06], to: [-0.29, 0.06], mass: 0.02, radius: 0.01, wing: true, width: 0.35}
joints:
  - {name: shoulder, parent: body, child: arm, limits: [-75, 50]}
  - {name: wrist, parent: arm, child: hand, limits: [-85, 85]}
  - {name: tail, parent: body, child: tail, limits: [-40, 40]}
