"""The compiled step loop: ticks, senses, servos, fluid, ground and tallies."""
