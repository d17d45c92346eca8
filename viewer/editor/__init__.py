"""The creature editor. `structure`, `shaping` and `draft` hold its logic, and draw nothing."""
