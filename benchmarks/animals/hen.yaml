format: 1
name: hen
description: Two legs that bend backwards, 0.4 m
links:
  - {name: body, from: [-0.1, 0.24], to: [0.1, 0.27]}
  - {name: leg-a-1, from: [0, 0.255], to: [-0.05, 0.13]}
  - {name: leg-a-2, from: [-0.05, 0.13], to: [0, 0.01]}
  - {name: leg-a-3, from: [0, 0.01], to: [0.07, 0]}
  - {name: neck-1, from: [0.1, 0.27], to: [0.14, 0.39]}
  - {name: neck-2, from: [0.14, 0.39], to: [0.2, 0.38]}
  - {name: leg-b-1, from: [0.005, 0.255], to: [-0.04, 0.125]}
  - {name: leg-b-2, from: [-0.04, 0.125], to: [0.02, 0.012]}
  - {name: leg-b-3, from: [0.02, 0.012], to: [0.085, 0.005]}
  - {name: tail, from: [-0.1, 0.24], to: [-0.18, 0.33]}
joints:
  - {parent: body, child: leg-a-1}
  - {parent: leg-a-1, child: leg-a-2}
  - {parent: leg-a-2, child: leg-a-3}
  - {parent: body, child: neck-1}
  - {parent: neck-1, child: neck-2}
  - {parent: body, child: leg-b-1}
  - {parent: leg-b-1, child: leg-b-2}
  - {parent: leg-b-2, child: leg-b-3}
  - {parent: body, child: tail}
