"""Runs a program in a pseudo-terminal, and measures what it writes and when."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import tempfile
import termios
import time
from dataclasses import dataclass

# Control sequences, also one that is cut off at the end of what has been read.
CONTROL = re.compile(rb"\x1b(\[[ -?]*[@-~]?|\][^\x07\x1b]*\x07?|[()#].?|.?)|[\x00-\x20]", re.S)
FRAME_GAP = 0.015


class Terminal:
    """A program on a 120x36 xterm-256color, with a home of its own."""

    def __init__(self, command: list[str], home: str) -> None:
        environment = {"PATH": os.environ["PATH"], "HOME": home,
                       "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        gate, opener = os.pipe()
        self.pid, self.master = pty.fork()
        if self.pid == 0:
            os.read(gate, 1)  # so that forking the interpreter is not counted
            os.execvpe(command[0], command, environment)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", 36, 120, 0, 0))
        time.sleep(0.02)
        self.started = time.monotonic()
        os.write(opener, b".")
        os.close(gate)
        os.close(opener)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.master)

    def read(self, until: float) -> bytes:
        """The next output, or nothing if there is none by that time."""
        ready = select.select([self.master], [], [], max(until - time.monotonic(), 0))[0]
        return os.read(self.master, 1 << 16) if ready else b""

    def skip(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            self.read(until)

    def type(self, text: str) -> None:
        os.write(self.master, text.encode())

    def cpu(self) -> float:
        """Seconds used by all of its threads that are alive."""
        total = 0
        for task in os.listdir(f"/proc/{self.pid}/task"):
            with open(f"/proc/{self.pid}/task/{task}/schedstat", encoding="ascii") as figures:
                total += int(figures.read().split()[0])
        return total / 1e9


def first_text(command: list[str]) -> float:
    """Milliseconds from the start to the first visible character."""
    with tempfile.TemporaryDirectory() as home, Terminal(command, home) as terminal:
        output = b""
        while not CONTROL.sub(b"", output):
            more = terminal.read(terminal.started + 10)
            if not more:
                raise TimeoutError(f"{command[0]} showed nothing")
            output += more
        return 1000 * (time.monotonic() - terminal.started)


@dataclass
class Cost:
    cpu_ms_a_frame: float
    bytes_a_frame: float
    percent_of_a_core: float


def steady_cost(command: list[str], seconds: float) -> Cost:
    """A frame is a burst of output, at least FRAME_GAP after the one before."""
    with tempfile.TemporaryDirectory() as home, Terminal(command, home) as terminal:
        terminal.skip(1)
        before, until = terminal.cpu(), time.monotonic() + seconds
        frames = written = 0
        last = 0.0
        while time.monotonic() < until:
            if output := terminal.read(until):
                frames += time.monotonic() - last >= FRAME_GAP
                written += len(output)
                last = time.monotonic()
        cpu, frames = terminal.cpu() - before, max(frames, 1)
        return Cost(1000 * cpu / frames, written / frames, 100 * cpu / seconds)


def key_latencies(command: list[str], bursts: int) -> list[float]:
    """Milliseconds from typing a letter at the prompt to seeing it, from the very moment of each
    burst of a million. No two letters are alike, and nothing else on the screen is Cyrillic."""
    latencies = []
    with tempfile.TemporaryDirectory() as home, Terminal(command, home) as terminal:
        terminal.skip(0.5)
        for _ in range(bursts):
            terminal.type(":burst 1000000\r:say ")
            for letter in map(chr, range(0x410, 0x450)):
                sent, output = time.monotonic(), b""
                terminal.type(letter)
                while letter.encode() not in output and time.monotonic() < sent + 10:
                    output += terminal.read(sent + 10)
                latencies.append(1000 * (time.monotonic() - sent))
                terminal.skip(0.007)
            terminal.type("\x15\r")
            terminal.skip(0.1)
    return latencies
