"""Evolving bodies: their genomes, how these grow and vary, and the search among them."""
