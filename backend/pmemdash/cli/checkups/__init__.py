"""The checks of `pmemdash doctor`."""
