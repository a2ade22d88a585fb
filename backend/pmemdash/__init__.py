"""pmemdash: what persistent memory and other fast storage are worth inside a VM."""
