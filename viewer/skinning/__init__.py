"""Cuts the pictures that a creature wears among its links. None of it needs pygame."""
