"""ESXi, by the vSphere API of the host itself or of its vCenter."""
