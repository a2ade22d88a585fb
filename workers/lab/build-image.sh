#!/bin/sh
# Builds the guests' kernel, start-up RAM disk and root disk in the current folder. $1 is Debian's mirror, if known.
set -eu

packages=busybox-static,mount,kmod,procps,openssh-server,qemu-guest-agent,fio,sysstat,ndctl,daxctl,e2fsprogs,xfsprogs,fdisk
early="virtio_pci virtio_blk ext4 crc32c_generic overlay"
late="virtio_net virtio_console virtio_scsi sd_mod nvme nfit nd_pmem nd_btt dax_pmem device_dax xfs loop button evdev"

# The kernel is unpacked, not installed: that would bring in udev's hooks and build a RAM disk for real hardware.
# shellcheck disable=SC2016
mmdebstrap --quiet --variant=essential --include="$packages" \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
    --dpkgopt='path-exclude=/usr/share/locale/*' --dpkgopt=force-unsafe-io \
    --customize-hook='export APT_CONFIG="$MMDEBSTRAP_APT_CONFIG"
        apt-get -qq -o APT::Sandbox::User=root download \
            "$(apt-cache depends linux-image-amd64 | sed -n "s/.*Depends: //p")"' \
    bookworm root "$@"
dpkg-deb --extract linux-image-*.deb kernel
version=$(ls kernel/lib/modules)
depmod --basedir kernel "$version"

files_of() {
    modprobe --config /dev/null --dirname "$PWD/kernel" --set-version "$version" --all --show-depends "$@" |
        awk '$1 == "insmod" && !seen[$2]++ { print $2 }'
}

modules=root/usr/lib/modules/$version
mkdir -p "$modules"
cp "kernel/lib/modules/$version"/modules.builtin* "kernel/lib/modules/$version/modules.order" "$modules"
# shellcheck disable=SC2086
files_of $early $late | xargs cp --target-directory "$modules"
depmod --basedir root "$version"

# An emulated CPU takes seconds to decompress the kernel, so QEMU gets it plain, and enters it by PVH.
start=$(LC_ALL=C grep --only-matching --byte-offset --text --perl-regexp '\xfd7zXZ\x00' kernel/boot/vmlinuz-* |
    head -n 1 | cut -d : -f 1)
tail -c "+$((start + 1))" kernel/boot/vmlinuz-* | xz --decompress --single-stream >vmlinux

mkdir -p early/bin early/modules
cp root/bin/busybox early/bin
# shellcheck disable=SC2086
files_of $early | while read -r file; do
    cp "$file" early/modules
    basename "$file" >>early/modules/order
done
(cd early && find . | cpio --quiet --create --format newc) >initrd

rm root/etc/ssh/ssh_host_* root/etc/resolv.conf root/etc/hostname
rm -f root/sbin/init
for applet in init poweroff reboot ip udhcpc acpid; do
    ln -sf /bin/busybox "root/sbin/$applet"
done

mke2fs -q -t ext4 -O ^has_journal -m 0 -d root root.img "$(($(du -sm root | cut -f 1) * 12 / 10 + 32))M"
rm -rf root kernel early linux-image-*.deb
