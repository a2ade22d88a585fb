"""Helpers shared by the tests of the backend and of the workers."""
