#!/bin/busybox sh
# shellcheck shell=dash
# There is no udev, which would take longer than all the rest. XFS loads when it is first mounted.
mount -t sysfs sys /sys
mount -t tmpfs -o mode=755 run /run
mkdir -p /dev/pts /dev/shm /run/sshd /run/lock
mount -t devpts devpts /dev/pts
mount -t tmpfs shm /dev/shm
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
hostname lab-guest

/sbin/modprobe -a virtio_net virtio_console button evdev nfit nd_pmem dax_pmem device_dax
if grep -qs 0x010802 /sys/bus/pci/devices/*/class; then /sbin/modprobe nvme; fi
if grep -qs 0x0008 /sys/bus/virtio/devices/*/device; then /sbin/modprobe -a virtio_scsi sd_mod; fi
ip link set lo up
ip link set eth0 up

mkdir /dev/virtio-ports
for port in /sys/class/virtio-ports/*; do
    if read -r name <"$port/name"; then ln -s "../${port##*/}" "/dev/virtio-ports/$name"; fi
done
