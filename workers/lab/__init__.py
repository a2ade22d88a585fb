"""Hosts to try pmemdash on, without hardware. See docs/lab.md."""
