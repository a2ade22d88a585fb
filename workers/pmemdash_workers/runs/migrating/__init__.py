"""A run that moves its VM to another host while the workload runs."""
