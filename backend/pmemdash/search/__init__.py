"""Finding runs, and changing many at once."""
