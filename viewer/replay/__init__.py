"""Moving views: replays, a search as it runs, animations and episodes."""
