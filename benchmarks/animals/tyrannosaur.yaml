format: 1
name: tyrannosaur
description: Two legs and two small arms, 3 m
links:
  - {name: body, from: [-0.35, 1.2], to: [0.55, 1.35]}
  - {name: tail-1, from: [-0.35, 1.2], to: [-1, 1.2]}
  - {name: tail-2, from: [-1, 1.2], to: [-1.65, 1.05]}
  - {name: leg-a-1, from: [0, 1.25], to: [0.25, 0.72]}
  - {name: leg-a-2, from: [0.25, 0.72], to: [-0.1, 0.06]}
  - {name: leg-a-3, from: [-0.1, 0.06], to: [0.3, 0]}
  - {name: leg-b-1, from: [0, 1.25], to: [0.18, 0.7]}
  - {name: leg-b-2, from: [0.18, 0.7], to: [-0.18, 0.05]}
  - {name: leg-b-3, from: [-0.18, 0.05], to: [0.24, 0]}
  - {name: head-1, from: [0.55, 1.35], to: [0.85, 1.65]}
  - {name: head-2, from: [0.85, 1.65], to: [1.35, 1.55]}
  - {name: arm-a, from: [0.5, 1.34], to: [0.66, 1.1]}
  - {name: arm-b, from: [0.5, 1.34], to: [0.72, 1.14]}
joints:
  - {parent: body, child: tail-1, limits: [-40, 40]}
  - {parent: tail-1, child: tail-2, limits: [-40, 40]}
  - {parent: body, child: leg-a-1, limits: [-70, 70]}
  - {parent: leg-a-1, child: leg-a-2, limits: [-70, 70]}
  - {parent: leg-a-2, child: leg-a-3, limits: [-70, 70]}
  - {parent: body, child: leg-b-1, limits: [-70, 70]}
  - {parent: leg-b-1, child: leg-b-2, limits: [-70, 70]}
  - {parent: leg-b-2, child: leg-b-3, limits: [-70, 70]}
  - {parent: body, child: head-1, limits: [-40, 40]}
  - {parent: head-1, child: head-2, limits: [-40, 40]}
  - {parent: body, child: arm-a, limits: [-50, 50]}
  - {parent: body, child: arm-b, limits: [-50, 50]}
