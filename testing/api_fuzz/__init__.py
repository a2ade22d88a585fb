"""Odd requests to every operation of the OpenAPI document. `make fuzz-api` runs it."""
