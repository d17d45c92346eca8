format: 1
name: centaur
description: Six legs under two body links, 1.6 m
links:
  - {name: body, from: [0, 0.6], to: [0.6, 0.62]}
  - {name: rump, from: [0, 0.6], to: [-0.6, 0.6]}
  - {name: hind-a-1, from: [-0.6, 0.6], to: [-0.48, 0.32]}
  - {name: hind-a-2, from: [-0.48, 0.32], to: [-0.62, 0]}
  - {name: hind-b-1, from: [-0.58, 0.6], to: [-0.43, 0.34]}
  - {name: hind-b-2, from: [-0.43, 0.34], to: [-0.54, 0]}
  - {name: mid-a-1, from: [0.03, 0.6], to: [0.13, 0.3]}
  - {name: mid-a-2, from: [0.13, 0.3], to: [0.02, 0]}
  - {name: mid-b-1, from: [0.03, 0.6], to: [0.1, 0.31]}
  - {name: mid-b-2, from: [0.1, 0.31], to: [-0.04, 0.01]}
  - {name: fore-a-1, from: [0.6, 0.62], to: [0.5, 0.33]}
  - {name: fore-a-2, from: [0.5, 0.33], to: [0.6, 0]}
  - {name: fore-b-1, from: [0.6, 0.62], to: [0.54, 0.3]}
  - {name: fore-b-2, from: [0.54, 0.3], to: [0.68, 0]}
  - {name: chest-1, from: [0.6, 0.62], to: [0.72, 1.05]}
  - {name: chest-2, from: [0.72, 1.05], to: [0.95, 1.1]}
joints:
  - {parent: body, child: rump, limits: [-20, 20]}
  - {parent: rump, child: hind-a-1}
  - {parent: hind-a-1, child: hind-a-2}
  - {parent: rump, child: hind-b-1}
  - {parent: hind-b-1, child: hind-b-2}
  - {parent: body, child: mid-a-1}
  - {parent: mid-a-1, child: mid-a-2}
  - {parent: body, child: mid-b-1}
  - {parent: mid-b-1, child: mid-b-2}
  - {parent: body, child: fore-a-1}
  - {parent: fore-a-1, child: fore-a-2}
  - {parent: body, child: fore-b-1}
  - {parent: fore-b-1, child: fore-b-2}
  - {parent: body, child: chest-1, limits: [-30, 30]}
  - {parent: chest-1, child: chest-2, limits: [-30, 30]}
