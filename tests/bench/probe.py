"""make bench-go: Go programs with the probe, beside their plain builds.

    probe.py ROUNDS

The two take turns, and a figure is the median of the rounds. A program reports its own CPU time, so
gmpscope's is not in it, and is given apart.
"""

import fcntl
import json
import os
import pty
import resource
import shutil
import struct
import subprocess
import sys
import tempfile
import termios
import time
from statistics import median

GMPSCOPE, ROUNDS = os.environ["GMPSCOPE"], int(sys.argv[1])
LOAD, COURSE = "tests/bench/go/load/main.go", "tests/probe/go/course.go"


def run(command: list[str], procs: int) -> tuple[str, float]:
    """What it printed, and the CPU seconds of it and of all that it started."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, env={**os.environ, "GOMAXPROCS": str(procs)}, check=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def probed(source: str, argument: str) -> list[str]:
    return [GMPSCOPE, "go", source, "--format", "json", "--", argument]


def compare_cpu(plain: str, work: str, procs: int) -> None:
    theirs, ours, whole = [], [], []
    for _ in range(ROUNDS):
        theirs.append(float(run([plain, work], procs)[0]))
        output, seconds = run(probed(LOAD, work), procs)
        ours.append(float(output.splitlines()[0]))
        whole.append(seconds - ours[-1])
    ratios = [a / b for a, b in zip(ours, theirs)]
    print(f"{work} on {procs} P: plain {median(theirs):.2f} s, probed {median(ours):.2f} s, "
          f"{median(ours) / median(theirs):.2f}x ({min(ratios):.2f} to {max(ratios):.2f}); "
          f"gmpscope and go build {median(whole):.2f} s")


def compare_orders(plain: str) -> None:
    runs = 10 * ROUNDS
    known = {run([plain, "order"], 1)[0] for _ in range(10 * runs)}
    outputs = [run(probed(COURSE, "order"), 1)[0].splitlines(keepends=True) for _ in range(runs)]
    calm = ["".join(lines[:-1]) for lines in outputs if json.loads(lines[-1])["preemptions"] == 0]
    print(f"order on 1 P: {sum(order in known for order in calm)} of {len(calm)} runs with no "
          f"preemption had one of the plain build's {len(known)} orders")


def first_frame(source: str) -> float:
    with open(source, "a", encoding="utf-8") as file:
        file.write(f"\nfunc init() {{ println({time.time_ns()}) }}\n")
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 30, 100, 0, 0))
    start, screen = time.monotonic(), b""
    with subprocess.Popen([GMPSCOPE, source, "--paused"], stdin=theirs, stdout=theirs, stderr=theirs,
                          env={**os.environ, "TERM": "xterm-256color"}) as child:
        os.close(theirs)
        while b"PAUSED" not in screen:
            screen += os.read(ours, 1 << 16)
        seconds = time.monotonic() - start
        child.terminate()
    os.close(ours)
    return seconds


with tempfile.TemporaryDirectory() as folder:
    for name, path in ("load", LOAD), ("course", COURSE):
        subprocess.run(["go", "build", "-o", f"{folder}/{name}", path], check=True)
    run(probed(LOAD, "none"), 1)
    for load in ("http", 4), ("spawn", 1), ("spawn", 2):
        compare_cpu(f"{folder}/load", *load)
    compare_orders(f"{folder}/course")
    edited = shutil.copy("app/lessons/go-pool.go", folder)
    waits = [first_frame(edited) for _ in range(ROUNDS)]
    print(f"from an edit to the first frame: {median(waits):.2f} s ({min(waits):.2f} to {max(waits):.2f})")
