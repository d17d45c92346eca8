# Only links and joints: evogait evolve examples/bodies/snake.yaml
links:
  - {name: a, from: [0.00, 0], to: [0.15, 0]}
  - {name: b, from: [0.15, 0], to: [0.30, 0]}
  - {name: c, from: [0.30, 0], to: [0.45, 0]}
  - {name: d, from: [0.45, 0], to: [0.60, 0]}
  - {name: e, from: [0.60, 0], to: [0.75, 0]}
  - {name: f, from: [0.75, 0], to: [0.90, 0]}
joints:
  - {parent: a, child: b, limits: [-60, 60]}
  - {parent: b, child: c, limits: [-60, 60]}
  - {parent: c, child: d, limits: [-60, 60]}
  - {parent: d, child: e, limits: [-60, 60]}
  - {parent: e, child: f, limits: [-60, 60]}
