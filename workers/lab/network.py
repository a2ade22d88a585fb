"""One Ethernet for a lab's hosts and guests. It has no way out, so every lab can use the same addresses."""

from pathlib import Path

from workers.lab.node import Node
from workers.lab.shell import run
from workers.lab.state import KVM_HOSTS, NATIVE_HOST

BRIDGE = "br0"
_NET = "10.77.0"
ADDRESSES = {name: f"{_NET}.{number}" for number, name in enumerate(("hub", *KVM_HOSTS, NATIVE_HOST), 1)}


def start_hub(lab_folder: Path) -> Node:
    hub = Node.start(lab_folder, "hub")
    _add_bridge(hub)
    settings = [
        "port=0",  # no DNS
        f"interface={BRIDGE}",
        f"dhcp-range={_NET}.100,{_NET}.250,12h",
        "dhcp-option=option:router",
        "dhcp-leasefile=/run/lab/leases",
        "dhcp-authoritative",
        "no-ping",  # which holds up each lease by 3 s
    ]
    hub.write("dnsmasq.conf", "\n".join(settings) + "\n")
    hub.serve("dnsmasq", "--no-daemon", "--conf-file=/run/lab/dnsmasq.conf")
    return hub


def join(node: Node, hub: Node) -> None:
    _add_bridge(node)
    run("ip", "link", "add", node.name, "netns", str(hub.pid), "type", "veth", "peer", "eth0", "netns", str(node.pid))
    hub.run("ip", "link", "set", node.name, "master", BRIDGE, "up")
    node.run("ip", "link", "set", "eth0", "master", BRIDGE, "up")
    node.write("hosts", "127.0.0.1 localhost\n" + "".join(f"{address} {name}\n" for name, address in ADDRESSES.items()))
    node.cover("/etc/hosts", "hosts")


def _add_bridge(node: Node) -> None:
    address = ADDRESSES[node.name]
    mac = f"02:00:00:00:00:{int(address.rpartition('.')[2]):02x}"  # else it changes as guests come and go
    commands = [f"link add {BRIDGE} address {mac} up type bridge", f"address add {address}/24 dev {BRIDGE}"]
    node.run("ip", "-batch", "-", stdin="\n".join(commands) + "\n")
