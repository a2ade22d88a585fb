"""The processes that reach hosts and parse files."""
