format: 1
name: human
description: A person with 20 degrees of freedom and no joint limits
# x is forwards, y up and z to the right. With every joint at 0 it stands, arms hanging.
# Straight limbs are singular, so the first guess bends the elbows and knees the natural way.
joints:
  - {name: root, type: ball, parent: world, child: pelvis, radius: 0.085}
  - {name: waist, parent: pelvis, child: chest, at: [0, 0.16, 0], radius: 0.09}
  - {type: fixed, parent: chest, child: collar, at: [0, 0.36, 0], radius: 0.1}
  - {type: fixed, parent: collar, child: neck, at: [0, 0.1, 0], radius: 0.04}
  - {type: fixed, parent: neck, child: head, at: [0.015, 0.11, 0], radius: 0.1}

  - {name: left_shoulder, type: ball, parent: collar, child: left_arm, at: [0, 0, -0.2], radius: 0.048}
  - {name: left_elbow, parent: left_arm, child: left_forearm, at: [0, -0.3, 0], guess: 45, radius: 0.038}
  - {type: fixed, parent: left_forearm, child: left_hand, at: [0, -0.32, 0], radius: 0.042}
  - {name: right_shoulder, type: ball, parent: collar, child: right_arm, at: [0, 0, 0.2], radius: 0.048}
  - {name: right_elbow, parent: right_arm, child: right_forearm, at: [0, -0.3, 0], guess: 45, radius: 0.038}
  - {type: fixed, parent: right_forearm, child: right_hand, at: [0, -0.32, 0], radius: 0.042}

  - {name: left_hip, type: ball, parent: pelvis, child: left_thigh, at: [0, -0.04, -0.09], radius: 0.07}
  - {name: left_knee, parent: left_thigh, child: left_shank, at: [0, -0.44, 0], guess: -45, radius: 0.052}
  - {type: fixed, parent: left_shank, child: left_foot, at: [0, -0.44, 0], radius: 0.05}
  - {name: right_hip, type: ball, parent: pelvis, child: right_thigh, at: [0, -0.04, 0.09], radius: 0.07}
  - {name: right_knee, parent: right_thigh, child: right_shank, at: [0, -0.44, 0], guess: -45, radius: 0.052}
  - {type: fixed, parent: right_shank, child: right_foot, at: [0, -0.44, 0], radius: 0.05}
