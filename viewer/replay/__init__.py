"""Shows what moves: replays, a search as it runs, animations and episodes."""
