"""A laptop and its Wi-Fi as two network namespaces, joined to each other and to nothing else."""

import shlex
import shutil
import subprocess

import pytest

LAPTOP_ADDRESS = "192.168.77.1"
PHONES_ADDRESS = "192.168.77.2"


class Namespace:
    """It lasts as long as the process that holds it, which ends with its input."""

    def __init__(self, *making):
        holder = [*making, "sh", "-c", "ip link set lo up && echo ready && read line"]
        self.holder = subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if (said := self.holder.stdout.readline().decode().strip()) != "ready":
            self.close()
            pytest.skip(f"a network namespace cannot be made here: {said}")
        self.wrapper = ["nsenter", f"--target={self.holder.pid}", "--user", "--net", "--preserve-credentials"]

    def ip(self, arguments):
        subprocess.run([*self.wrapper, "ip", *arguments.split()], check=True)

    def starter(self, script):
        """For `launch(wrap=...)`: writes a script that runs a program in here."""

        def wrap(program):
            script.write_text(f'#!/bin/sh\nexec {shlex.join([*self.wrapper, program])} "$@"\n')
            script.chmod(0o755)
            return script

        return wrap

    def close(self):
        self.holder.communicate()


class HomeNetwork:
    """The laptop is on no network until it joins the Wi-Fi."""

    def __init__(self):
        if missing := [tool for tool in ("unshare", "nsenter", "ip") if not shutil.which(tool)]:
            pytest.skip(f"network namespaces need util-linux and iproute2; not found: {', '.join(missing)}")
        self.laptop = Namespace("unshare", "--user", "--map-root-user", "--net")
        self.phones = Namespace(*self.laptop.wrapper, "unshare", "--net")
        self.laptop.ip(f"link add wlan0 type veth peer name wlan1 netns {self.phones.holder.pid}")
        self.laptop.ip("link set wlan0 up")
        self.phones.ip(f"address add {PHONES_ADDRESS}/24 dev wlan1")
        self.phones.ip("link set wlan1 up")

    def join_wifi(self):
        self.laptop.ip(f"address add {LAPTOP_ADDRESS}/24 dev wlan0")

    def close(self):
        self.phones.close()
        self.laptop.close()
