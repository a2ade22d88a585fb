#!/bin/busybox sh
# shellcheck shell=dash disable=SC2154
# udhcpc calls this with the event, and with the lease in the environment.
case $1 in
deconfig) ip -4 address flush dev "$interface" ;;
bound) ip address add "$ip/$mask" dev "$interface" ;;
esac
