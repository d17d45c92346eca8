"""Poses without forces: inverse kinematics, rotations, keyframes."""
