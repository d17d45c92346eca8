format: 1
description: The biped, starting from a gait sketched as foot paths
creature: biped
controller:
  type: keyframes
  period: 0.5
  feet:  # each foot pushes back along the ground, then lifts and swings forwards
    - link: back-shin
      path: &step [[0.06, 0.01], [0.02, 0.01], [-0.02, 0.01], [-0.06, 0.02], [-0.03, 0.04], [0.03, 0.025]]
    - {link: front-shin, path: *step, phase: 0.5}
