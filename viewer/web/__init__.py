"""Makes one HTML file that plays and simulates clips, with no server and no pygame."""
