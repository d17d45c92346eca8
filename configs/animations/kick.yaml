format: 1
name: kick
description: A three-key kick that stops at each key
skeleton: human
hold: [root, waist]
keys:
  - t: 0  # wound up
    position: [-0.06, 0.94, 0]
    joints:
      root: [0, -15, -6]
      waist: -8
      right_hip: [-10, -10, 325]  # the same as -35°: the leg still swings under the body
      right_knee: -105
      left_shoulder: [35, 0, 50]
      left_elbow: 40
      right_shoulder: [-25, 0, -15]
      right_elbow: 30
    targets: {left_foot: [0, 0.05, -0.09]}
  - t: 0.6  # the strike
    position: [0.02, 0.95, 0]
    joints:
      root: [0, 20, 14]
      waist: -4
      right_hip: [-8, 10, 82]
      right_knee: -12
      left_shoulder: [40, 0, 25]
      left_elbow: 60
      right_shoulder: [-35, 0, -55]
      right_elbow: 20
    targets: {left_foot: [0, 0.05, -0.09]}
  - t: 1.4  # drawn back, on guard
    position: [0, 0.93, 0]
    joints:
      root: [0, 0, 0]
      waist: -6
      right_hip: [-5, 0, 45]
      right_knee: -80
      left_shoulder: [15, 0, 25]
      left_elbow: 100
      right_shoulder: [-15, 0, 10]
      right_elbow: 105
    targets: {left_foot: [0, 0.05, -0.09]}
