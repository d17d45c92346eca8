# Only links and joints: evogait evolve examples/bodies/lopsided.yaml
links:
  - {name: body, from: [-0.15, 0.12], to: [0.15, 0.25], mass: 0.9}
  - {name: stump, from: [-0.15, 0.12], to: [-0.19, 0.00], mass: 0.1}
  - {name: arm, from: [0.15, 0.25], to: [0.42, 0.33], mass: 0.3}
  - {name: claw, from: [0.42, 0.33], to: [0.50, 0.00], mass: 0.15}
joints:
  - {parent: body, child: stump}
  - {parent: body, child: arm, limits: [-70, 50]}
  - {parent: arm, child: claw, limits: [-60, 60]}
