"""Poses skeletons without forces, by inverse kinematics, rotations and keyframes."""
