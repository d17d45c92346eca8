"""Planar MuJoCo models (MJCF) as creatures. Importing its modules needs the `mujoco` package."""
