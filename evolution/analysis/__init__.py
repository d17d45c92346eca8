"""Names and measures the gait in a recorded trial."""
