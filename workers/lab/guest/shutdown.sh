#!/bin/sh
# For the power button, and for the guest agent, which calls shutdown(8).
case " $* " in
*" -r "*) exec /sbin/reboot ;;
*) exec /sbin/poweroff ;;
esac
