"""What moves the links."""
