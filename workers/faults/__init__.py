"""Faults against real processes, while a study and uploads go on. See docs/contributing.md."""
