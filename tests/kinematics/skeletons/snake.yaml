# An inspection arm on a rail, with ball joints of narrow range.
name: snake
joints:
  - {name: rail, type: prismatic, parent: mount, child: carriage, axis: x, limits: [-0.5, 0.5], velocity: 1}
  - {name: first, type: ball, parent: carriage, child: a, at: [0, 0.1, 0], limits: [-50, 50]}
  - {name: second, type: ball, parent: a, child: b, at: [0, 0.3, 0], limits: [-50, 50]}
  - {name: bend, parent: b, child: c, at: [0, 0.25, 0], rotation: [0, 30, 0], axis: -x, limits: [0, 120]}
  - {name: third, type: ball, parent: c, child: d, at: [0, 0.2, 0], limits: [-50, 50]}
  - {type: fixed, parent: d, child: nose, at: [0, 0.12, 0.02]}
