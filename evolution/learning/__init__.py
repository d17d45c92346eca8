"""Learning by trial and error: PPO, what it practises, and the strides that guide it."""
