"""A simulated vCenter or ESXi host."""
