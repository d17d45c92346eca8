"""What a body is: plain validated data."""
