"""Holds the compiled solvers of inverse kinematics, which know tables but no names or files."""
