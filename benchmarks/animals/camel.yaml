format: 1
name: camel
description: Four long and nearly straight legs, 2.6 m
links:
  - {name: body, from: [-0.7, 1.5], to: [0.6, 1.55]}
  - {name: hind-a-1, from: [-0.7, 1.5], to: [-0.75, 0.8]}
  - {name: hind-a-2, from: [-0.75, 0.8], to: [-0.68, 0]}
  - {name: hind-b-1, from: [-0.66, 1.5], to: [-0.66, 0.78]}
  - {name: hind-b-2, from: [-0.66, 0.78], to: [-0.55, 0.02]}
  - {name: fore-a-1, from: [0.6, 1.55], to: [0.66, 0.8]}
  - {name: fore-a-2, from: [0.66, 0.8], to: [0.6, 0]}
  - {name: fore-b-1, from: [0.57, 1.55], to: [0.58, 0.76]}
  - {name: fore-b-2, from: [0.58, 0.76], to: [0.48, 0.01]}
  - {name: neck-1, from: [0.6, 1.55], to: [1.15, 1.5]}
  - {name: neck-2, from: [1.15, 1.5], to: [1.4, 2.1]}
  - {name: neck-3, from: [1.4, 2.1], to: [1.75, 2.08]}
  - {name: tail, from: [-0.7, 1.5], to: [-0.86, 1.1]}
joints:
  - {parent: body, child: hind-a-1, limits: [-60, 60]}
  - {parent: hind-a-1, child: hind-a-2, limits: [-60, 60]}
  - {parent: body, child: hind-b-1, limits: [-60, 60]}
  - {parent: hind-b-1, child: hind-b-2, limits: [-60, 60]}
  - {parent: body, child: fore-a-1, limits: [-60, 60]}
  - {parent: fore-a-1, child: fore-a-2, limits: [-60, 60]}
  - {parent: body, child: fore-b-1, limits: [-60, 60]}
  - {parent: fore-b-1, child: fore-b-2, limits: [-60, 60]}
  - {parent: body, child: neck-1, limits: [-35, 35]}
  - {parent: neck-1, child: neck-2, limits: [-35, 35]}
  - {parent: neck-2, child: neck-3, limits: [-35, 35]}
  - {parent: body, child: tail, limits: [-35, 35]}
