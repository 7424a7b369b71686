#!/usr/bin/env python3
"""A lossy UDP proxy on loopback. As a start script, it runs our team through the proxy: see docs/running.md."""

import argparse
import contextlib
import random
import selectors
import socket
import subprocess
import sys
from collections import Counter, defaultdict
from functools import partial

LOOPBACK = "127.0.0.1"
FAULTS = ("lost", "duplicated", "reordered", "late")
DONE = b"(done)\0"


class LossyProxy:
    """Forwards datagrams with random faults, through one proxy socket for each server or client port."""

    def __init__(self, fault_rate, exempt_synch, seed):
        self.fault_rate, self.exempt_synch, self.rng = fault_rate, exempt_synch, random.Random(seed)
        self.fault_counts = Counter()
        self._selector, self._sockets = selectors.DefaultSelector(), {}
        self._delayed = defaultdict(list)  # per (source, target): [datagrams until release, datagram]

    def get_socket(self, port):
        """Return the proxy socket that represents `port`, creating it on first use."""
        if port not in self._sockets:
            self._sockets[port] = socket.socket(type=socket.SOCK_DGRAM)
            self._sockets[port].bind((LOOPBACK, 0))
            self._selector.register(self._sockets[port], selectors.EVENT_READ, port)
        return self._sockets[port]

    def run_while(self, condition):
        """Forward datagrams while `condition()` is true, then close the sockets."""
        while condition():
            for key, _ in self._selector.select(0.1):
                data, (_, source) = key.fileobj.recvfrom(10_000)
                self._forward_datagram(data, source, key.data)
        for proxy_socket in self._sockets.values():
            proxy_socket.close()

    def _forward_datagram(self, data, source, target):
        send = partial(self._send_datagram, source, target)
        if self.exempt_synch and data in (b"(think)\0", DONE):
            return send(data)
        if self.exempt_synch and data.endswith(DONE):
            self._forward_datagram(data.removesuffix(DONE) + b"\0", source, target)
            return send(DONE)
        fault = self.rng.choice(FAULTS) if self.rng.random() < self.fault_rate else "whole"
        self.fault_counts[fault] += 1
        for _ in range({"whole": 1, "duplicated": 2}.get(fault, 0)):
            send(data)
        delayed = self._delayed[source, target]
        for entry in delayed:
            entry[0] -= 1
            if entry[0] == 0:
                send(entry[1])
        delayed[:] = [entry for entry in delayed if entry[0]]
        if fault in ("reordered", "late"):
            delayed.append([1 if fault == "reordered" else self.rng.randint(2, 8), data])

    def _send_datagram(self, source, target, data):
        with contextlib.suppress(ConnectionError):
            self.get_socket(source).sendto(data, (LOOPBACK, target))


def main():
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--share", type=float, default=0.05, help="fault rate of datagrams, in both directions")
    parser.add_argument("--spare-synch", action="store_true", help="(think) and (done) always arrive")
    parser.add_argument("-p", type=int, required=True)
    parser.add_argument("-P", type=int, required=True)
    options, flags = parser.parse_known_args()
    proxy = LossyProxy(options.share, options.spare_synch, seed=None)
    ports = [str(proxy.get_socket(port).getsockname()[1]) for port in (options.p, options.P)]
    team = subprocess.Popen([sys.executable, "-P", "-m", "soccerteam", "team", *flags, "-p", ports[0], "-P", ports[1]])
    proxy.run_while(lambda: team.poll() is None)
    print(dict(proxy.fault_counts))
    return team.returncode


if __name__ == "__main__":
    sys.exit(main())
