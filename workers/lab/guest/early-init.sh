#!/bin/busybox sh
# shellcheck shell=dash
# Puts a layer of RAM over the read-only root disk, so that guests can share it and migrate without copying it.
set -e
export PATH=/bin
busybox mkdir -p /dev /proc /lower /upper /new
busybox mount -t proc proc /proc
busybox mount -t devtmpfs dev /dev
while read -r module; do
    busybox insmod "/modules/$module" || true # one that needs a CPU feature has a generic twin
done </modules/order
while [ ! -b /dev/vda ]; do busybox sleep 0.05; done
busybox mount -t ext4 -o ro /dev/vda /lower
busybox mount -t tmpfs -o mode=755 upper /upper
busybox mv /lab /upper/files # the start-up scripts, and this lab's keys
busybox mkdir /upper/work
busybox mount -t overlay -o lowerdir=/lower,upperdir=/upper/files,workdir=/upper/work root /new
busybox mount --move /dev /new/dev
busybox mount --move /proc /new/proc
exec busybox switch_root /new /sbin/init
