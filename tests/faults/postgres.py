"""A Postgres that tests may crash, freeze and copy, and that nothing restarts behind their back."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from dixit_server.private_postgres import account
from dixit_server.private_postgres.cluster import Cluster
from dixit_server.private_postgres.programs import find_programs
from tests.processes import free_port


class Postgres:
    """`folder` is a data directory whose private Postgres is not running."""

    def __init__(self, folder):
        self.cluster, self.port, self.process = Cluster.within(folder), free_port(), None
        self._log = self.cluster.home / "faults.log"

    @property
    def url(self):
        return self.cluster.url(self.port)

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    @property
    def recoveries(self):
        """How often Postgres itself says that it started after a crash."""
        return self._log.read_text().count("was not properly shut down")

    def copy_to(self, folder):
        shutil.copytree(self.cluster.home, Cluster.within(folder).home)
        return Postgres(folder)

    def append_to(self, name, line):
        with (self.cluster.data / name).open("a") as file:
            file.write(f"{line}\n")

    def start(self):
        program = find_programs(None, self.cluster.major()) / "postgres"
        where = [f"--port={self.port}", "--listen_addresses=127.0.0.1"]
        with account.lend(self.cluster.data) as (name, descriptors), self._log.open("ab") as log:
            self.process = account.spawn(
                [program, "-D", name, *where, "--unix_socket_directories="],
                stdin=subprocess.DEVNULL,
                stdout=log.fileno(),
                stderr=log.fileno(),
                inherit=descriptors,
            )
        while not self._ready():
            assert self.running, self._log.read_text()
            time.sleep(0.02)
        return self

    def freeze(self):
        self._signal(signal.SIGSTOP)

    def thaw(self):
        self._signal(signal.SIGCONT)

    def crash(self):
        """`kill -9` for every one of its processes, so that nothing more is written."""
        if self.running:
            family = self._signal(signal.SIGKILL)
            self.process.wait()
            while any(_stat(pid)[0] not in "ZX" for pid in family):
                time.sleep(0.01)

    def stop(self):
        if self.running:
            self.thaw()
            self.process.send_signal(signal.SIGINT)
            try:
                self.process.wait(10)
            finally:
                self.crash()

    def _ready(self):
        with suppress(FileNotFoundError):
            lines = (self.cluster.data / "postmaster.pid").read_text().split()
            return lines[:1] == [str(self.process.pid)] and lines[-1] in ("ready", "standby")

    def _signal(self, number):
        """Each child has a process group of its own. Their parent is held, so it forks no more."""
        parent = self.process.pid
        halt(self.process)
        everyone = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
        family = [*(pid for pid in everyone if _stat(pid)[1] == str(parent)), parent]
        for pid in family:
            with suppress(ProcessLookupError):
                os.kill(pid, number)
        return family


def halt(process):
    """SIGSTOP, and wait until it has taken effect."""
    process.send_signal(signal.SIGSTOP)
    while _stat(process.pid)[0] != "T":
        assert process.poll() is None
        time.sleep(0.001)


def _stat(pid):
    """A process's state, then its parent."""
    try:
        return Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()
    except OSError:
        return ["X", ""]
