"""Makes one HTML file that plays recorded clips, with no server and no pygame."""
