"""Writing films, pictures and plots to files."""
