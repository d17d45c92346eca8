"""Creatures as Gymnasium environments. Only `registry` may be imported without Gymnasium."""
