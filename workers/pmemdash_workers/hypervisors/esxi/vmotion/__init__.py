"""Moving a running VM between two hosts of one vCenter."""
