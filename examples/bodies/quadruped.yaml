# Only links and joints: evogait evolve examples/bodies/quadruped.yaml
links:
  - {name: trunk, from: [-0.25, 0.30], to: [0.25, 0.30], mass: 1.2, radius: 0.04, fragile: true}
  - {name: thigh-1, from: [-0.23, 0.30], to: [-0.17, 0.15]}
  - {name: shin-1, from: [-0.17, 0.15], to: [-0.28, 0.00]}
  - {name: thigh-2, from: [-0.23, 0.30], to: [-0.13, 0.17]}
  - {name: shin-2, from: [-0.13, 0.17], to: [-0.20, 0.00]}
  - {name: arm-1, from: [0.23, 0.30], to: [0.17, 0.15]}
  - {name: paw-1, from: [0.17, 0.15], to: [0.28, 0.00]}
  - {name: arm-2, from: [0.23, 0.30], to: [0.13, 0.17]}
  - {name: paw-2, from: [0.13, 0.17], to: [0.20, 0.00]}
joints:
  - {parent: trunk, child: thigh-1, limits: [-45, 45]}
  - {parent: thigh-1, child: shin-1, limits: [-45, 45]}
  - {parent: trunk, child: thigh-2, limits: [-45, 45]}
  - {parent: thigh-2, child: shin-2, limits: [-45, 45]}
  - {parent: trunk, child: arm-1, limits: [-45, 45]}
  - {parent: arm-1, child: paw-1, limits: [-45, 45]}
  - {parent: trunk, child: arm-2, limits: [-45, 45]}
  - {parent: arm-2, child: paw-2, limits: [-45, 45]}
