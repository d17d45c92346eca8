"""Creatures in a user's own pymunk space, which run the one step loop around its steps."""
