format: 1
name: beetle
description: Six splayed legs, 0.2 m
links:
  - {name: body, from: [-0.06, 0.05], to: [0.06, 0.05]}
  - {name: hind-a-1, from: [-0.05, 0.05], to: [-0.08, 0.035]}
  - {name: hind-a-2, from: [-0.08, 0.035], to: [-0.095, 0]}
  - {name: mid-a-1, from: [0, 0.05], to: [-0.018, 0.028]}
  - {name: mid-a-2, from: [-0.018, 0.028], to: [-0.005, 0]}
  - {name: fore-a-1, from: [0.05, 0.05], to: [0.075, 0.033]}
  - {name: fore-a-2, from: [0.075, 0.033], to: [0.08, 0]}
  - {name: hind-b-1, from: [-0.048, 0.05], to: [-0.075, 0.032]}
  - {name: hind-b-2, from: [-0.075, 0.032], to: [-0.086, 0]}
  - {name: mid-b-1, from: [0.003, 0.05], to: [-0.012, 0.027]}
  - {name: mid-b-2, from: [-0.012, 0.027], to: [0.004, 0]}
  - {name: fore-b-1, from: [0.052, 0.05], to: [0.079, 0.035]}
  - {name: fore-b-2, from: [0.079, 0.035], to: [0.088, 0.001]}
  - {name: head, from: [0.06, 0.05], to: [0.1, 0.062]}
joints:
  - {parent: body, child: hind-a-1}
  - {parent: hind-a-1, child: hind-a-2}
  - {parent: body, child: mid-a-1}
  - {parent: mid-a-1, child: mid-a-2}
  - {parent: body, child: fore-a-1}
  - {parent: fore-a-1, child: fore-a-2}
  - {parent: body, child: hind-b-1}
  - {parent: hind-b-1, child: hind-b-2}
  - {parent: body, child: mid-b-1}
  - {parent: mid-b-1, child: mid-b-2}
  - {parent: body, child: fore-b-1}
  - {parent: fore-b-1, child: fore-b-2}
  - {parent: body, child: head}
