"""Starts and stops PostgreSQL, Redis, the workers and the API on one machine, for `pmemdash up`."""
