"""Drawing creatures and their surroundings on a canvas."""
