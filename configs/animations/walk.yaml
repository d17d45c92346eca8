format: 1
name: walk
description: A walk whose feet are placed by IK
skeleton: human
loop: 1.2  # two steps
travel: [1.12, 0, 0]
stop: false
hold: [root, waist]
keys:
  - t: 0  # the left foot lands
    position: [0, 0.912, 0]
    targets: {left_foot: [0.28, 0.05, -0.08], right_foot: [-0.28, 0.05, 0.08]}
    joints: {root: [0, -4, 0], waist: -3, left_elbow: 14, right_elbow: 34,
             left_shoulder: [5, 0, -24], right_shoulder: [-5, 0, 16]}
  - t: 0.15
    position: [0.14, 0.948, -0.015]
    targets: {left_foot: [0.28, 0.05, -0.08], right_foot: [-0.19, 0.15, 0.08]}
    joints: {root: [0, -3, 0], waist: -3, left_elbow: 17, right_elbow: 31,
             left_shoulder: [5, 0, -18], right_shoulder: [-5, 0, 10]}
  - t: 0.3  # the right passes it
    position: [0.28, 0.964, -0.022]
    targets: {left_foot: [0.28, 0.05, -0.08], right_foot: [0.23, 0.14, 0.08]}
    joints: {root: [0, 0, 0], waist: -3, left_elbow: 24, right_elbow: 24,
             left_shoulder: [5, 0, -4], right_shoulder: [-5, 0, -4]}
  - t: 0.45
    position: [0.42, 0.949, -0.015]
    targets: {left_foot: [0.28, 0.05, -0.08], right_foot: [0.63, 0.085, 0.08]}
    joints: {root: [0, 3, 0], waist: -3, left_elbow: 31, right_elbow: 17,
             left_shoulder: [5, 0, 10], right_shoulder: [-5, 0, -18]}
  - t: 0.6  # the right foot lands
    position: [0.56, 0.912, 0]
    targets: {left_foot: [0.28, 0.05, -0.08], right_foot: [0.84, 0.05, 0.08]}
    joints: {root: [0, 4, 0], waist: -3, left_elbow: 34, right_elbow: 14,
             left_shoulder: [5, 0, 16], right_shoulder: [-5, 0, -24]}
  - t: 0.75
    position: [0.7, 0.948, 0.015]
    targets: {left_foot: [0.37, 0.15, -0.08], right_foot: [0.84, 0.05, 0.08]}
    joints: {root: [0, 3, 0], waist: -3, left_elbow: 31, right_elbow: 17,
             left_shoulder: [5, 0, 10], right_shoulder: [-5, 0, -18]}
  - t: 0.9  # the left passes it
    position: [0.84, 0.964, 0.022]
    targets: {left_foot: [0.79, 0.14, -0.08], right_foot: [0.84, 0.05, 0.08]}
    joints: {root: [0, 0, 0], waist: -3, left_elbow: 24, right_elbow: 24,
             left_shoulder: [5, 0, -4], right_shoulder: [-5, 0, -4]}
  - t: 1.05
    position: [0.98, 0.949, 0.015]
    targets: {left_foot: [1.19, 0.085, -0.08], right_foot: [0.84, 0.05, 0.08]}
    joints: {root: [0, -3, 0], waist: -3, left_elbow: 17, right_elbow: 31,
             left_shoulder: [5, 0, -18], right_shoulder: [-5, 0, 10]}
