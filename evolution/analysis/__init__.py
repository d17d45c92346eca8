"""Naming and measuring the gait in a recorded trial."""
