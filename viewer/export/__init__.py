"""Writes films, pictures and plots to files."""
