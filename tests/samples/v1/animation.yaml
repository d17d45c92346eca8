format: 1
name: reach
skeleton: skeleton.yaml
keys:
  - {t: 0, position: [0, 0, 0], joints: {rail: 0.5, shoulder: [0, 0, 0], elbow: 90}}
  - {t: 1, targets: {hand: [0.2, 0.4, 0.1]}}
