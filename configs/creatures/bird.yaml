format: 1
name: bird
description: A gull of 0.6 kg, with a wing of two flat plates and a tail
colour: "#6f8fb3"
links:
  - {name: body, from: [-0.12, 0.06], to: [0.08, 0.06], mass: 0.42, radius: 0.045, eye: to,
     shapes: [{from: [0.08, 0.06], to: [0.13, 0.085], radius: 0.034}, {from: [0.16, 0.082], to: [0.205, 0.074], radius: 0.009}]}
  - {name: arm, from: [0.07, 0.085], to: [-0.07, 0.105], mass: 0.08, radius: 0.012, wing: true, width: 1.0, layer: 1}
  - {name: hand, from: [-0.07, 0.105], to: [-0.23, 0.125], mass: 0.05, radius: 0.009, wing: true, width: 1.0, layer: 1}
  - {name: tail, from: [-0.15, 0.06], to: [-0.30, 0.06], mass: 0.05, radius: 0.012, wing: true, width: 0.25}
joints:
  - {name: shoulder, parent: body, child: arm, limits: [-70, 70]}
  - {name: wrist, parent: arm, child: hand, limits: [-60, 60]}
  - {name: tail, parent: body, child: tail, limits: [-40, 40]}
anatomy: {trunk: body, feet: [], pairs: []}
