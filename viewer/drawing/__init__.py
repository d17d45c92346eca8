"""Draws creatures and their surroundings on a canvas."""
