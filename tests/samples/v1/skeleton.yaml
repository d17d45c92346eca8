format: 1
name: arm
up: y
joints:
  - {name: rail, type: prismatic, parent: base, child: carriage, axis: x, limits: [-1, 1], velocity: 1}
  - {name: shoulder, type: ball, parent: carriage, child: upper, at: [0, 0.1, 0], limits: [-90, 90]}
  - {name: elbow, parent: upper, child: lower, at: [0, 0.3, 0], axis: z, limits: [0, 150], guess: 30}
  - {type: fixed, parent: lower, child: hand, at: [0, 0.2, 0]}
