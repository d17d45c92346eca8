"""Runs, and what they store: folders, checkpoints and champions."""
