format: 1
name: rat
description: Four short legs, 0.25 m
links:
  - {name: body, from: [-0.06, 0.055], to: [0.05, 0.05]}
  - {name: fore-a-1, from: [0.05, 0.05], to: [0.038, 0.026]}
  - {name: fore-a-2, from: [0.038, 0.026], to: [0.055, 0]}
  - {name: hind-a-1, from: [-0.06, 0.055], to: [-0.04, 0.03]}
  - {name: hind-a-2, from: [-0.04, 0.03], to: [-0.062, 0]}
  - {name: head, from: [0.05, 0.05], to: [0.095, 0.056]}
  - {name: hind-b-1, from: [-0.06, 0.055], to: [-0.036, 0.033]}
  - {name: hind-b-2, from: [-0.036, 0.033], to: [-0.054, 0.001]}
  - {name: fore-b-1, from: [0.05, 0.05], to: [0.042, 0.025]}
  - {name: fore-b-2, from: [0.042, 0.025], to: [0.062, 0]}
  - {name: tail-1, from: [-0.06, 0.055], to: [-0.11, 0.05]}
  - {name: tail-2, from: [-0.11, 0.05], to: [-0.155, 0.06]}
joints:
  - {parent: body, child: fore-a-1}
  - {parent: fore-a-1, child: fore-a-2}
  - {parent: body, child: hind-a-1}
  - {parent: hind-a-1, child: hind-a-2}
  - {parent: body, child: head}
  - {parent: body, child: hind-b-1}
  - {parent: hind-b-1, child: hind-b-2}
  - {parent: body, child: fore-b-1}
  - {parent: fore-b-1, child: fore-b-2}
  - {parent: body, child: tail-1}
  - {parent: tail-1, child: tail-2}
