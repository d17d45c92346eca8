"""Searching: the GA, refinement, evaluating in parallel, run folders."""
