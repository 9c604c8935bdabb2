"""make bench: gmpscope beside its peers.

    bench.py BUILD-FOLDER ROUNDS [SECTION...]

The same binary can vary severalfold on a shared machine, so the contestants of a row take turns,
round after round. A figure is a median, with the least and the most of the rounds in brackets; a
ratio is one of medians, with the least and the most of the rounds' own ratios.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean, median, quantiles

import terminal

BUILD, ROUNDS = sys.argv[1], int(sys.argv[2])
GMPSCOPE, INSIDE = f"{BUILD}/gmpscope", f"{BUILD}/tests/bench/bench_engine"
GO_PROGRAM = f"{BUILD}/tests/bench/go-sched"
WORKS = ["spawn", "yield", "pingpong", "tree"]

Samples = list[float]


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def run(command: list[str], **environment: str) -> Run:
    start = time.monotonic()
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                             env={**os.environ, **environment}, text=True)
    assert child.stdout
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"bench: {' '.join(command)} failed")
    return Run(time.monotonic() - start, usage.ru_maxrss / 1024, output)


def scenario(work: str) -> str:
    return f"tests/bench/scenarios/{work}.gmp"


def ours(work: str, procs: int, *more: str) -> Run:
    return run([GMPSCOPE, "run", scenario(work), "--format", "json", "--procs", str(procs),
                *(more or ("--live", "--set", "op-cost=0"))])


def go(work: str, procs: int, *more: str) -> Run:
    return run([GO_PROGRAM, work, *more], GOMAXPROCS=str(procs))


def inside(*words: str) -> float:
    return float(run([INSIDE, *words]).output)


def interleave(*contestants: Callable[[], float], rounds: int = ROUNDS) -> list[Samples]:
    results = [[measure() for measure in contestants] for _ in range(rounds)]
    return [list(samples) for samples in zip(*results)]


def seconds(*contestants: Callable[[], Run]) -> list[Samples]:
    def timed(contestant: Callable[[], Run]) -> float:
        return contestant().seconds
    return interleave(*(partial(timed, contestant) for contestant in contestants))


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def figure(samples: Samples, unit: str = "", scale: float = 1) -> str:
    low, middle, high = (number(scale * pick(samples)) for pick in (min, median, max))
    return f"{middle}{unit} ({low}-{high})"


def ratio(above: Samples, below: Samples) -> str:
    each = [a / b for a, b in zip(above, below)]
    return f"{number(median(above) / median(below))}x ({number(min(each))}-{number(max(each))})"


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|---" * len(headings) + "|")


def have(program: str, advice: str) -> bool:
    if not shutil.which(program):
        print(f"\nLeft out, for want of a peer: {advice}")
    return shutil.which(program) is not None


def have_go() -> bool:
    return have(GO_PROGRAM, "put Go 1.25 or later on the PATH, or give GO=/path/to/go")


def scheduler() -> None:
    if not have_go():
        return
    table("Work", "Ps", "gmpscope", "Our rate over Go's, traced", "Over Go's, untraced")
    over_traced, over_plain = [], []
    for work in WORKS:
        for procs in (1, 2):
            us, traced, plain = seconds(partial(ours, work, procs),
                                        partial(go, work, procs, "trace"), partial(go, work, procs))
            row(work, str(procs), figure(us, " ms", 1000), ratio(traced, us), ratio(plain, us))
            over_traced.append(median(traced) / median(us))
            over_plain.append(median(plain) / median(us))
    row("geometric mean", "", "", *(f"{geometric_mean(r):.3g}x" for r in (over_traced, over_plain)))


def memory() -> None:
    if not have_go():
        return
    table("Peak memory", "gmpscope", "Go", "Go over ours")
    us, them = interleave(lambda: ours("blocked", 2).megabytes, lambda: go("blocked", 2).megabytes,
                          rounds=min(ROUNDS, 3))
    row("a million blocked goroutines", figure(us, " MiB"), figure(them, " MiB"), ratio(them, us))


def burn() -> None:
    table("Tasks of 100 µs, burning", "1 P", "2 Ps", "Speed-up")
    one, two = seconds(partial(ours, "burn", 1), partial(ours, "burn", 2))
    row("10,000", figure(one, " ms", 1000), figure(two, " ms", 1000), ratio(one, two))


def lockstep() -> None:
    table("Lockstep", "Million events a second, 1 P", "2 Ps")
    for work in WORKS:
        rates = interleave(*(partial(inside, "events", scenario(work), "1", f"procs={procs}")
                             for procs in (1, 2)))
        row(work, *(figure(rate, scale=1e-6) for rate in rates))
    (rate,) = interleave(partial(inside, "events", "dice", "3000"))
    row("dice, 3,000 runs on 4 Ps", figure(rate, scale=1e-6), "")


def sweep() -> None:
    table("Sweep", "Time")
    (took,) = seconds(partial(run, [GMPSCOPE, "sweep", "dice", "--vary", "dc=1..20", "--runs", "200"]))
    row("`sweep dice --vary dc=1..20 --runs 200`", figure(took, " ms", 1000))


def screen() -> None:
    if not have("btop", "install btop") or not have("htop", "install htop"):
        return
    commands = {"gmpscope": [GMPSCOPE], "btop": ["btop"], "htop": ["htop"]}
    rounds = [[terminal.steady_cost(command, 12) for command in commands.values()]
              for _ in range(min(ROUNDS, 3))]
    starts = interleave(*(partial(terminal.first_text, command) for command in commands.values()),
                        rounds=3 * ROUNDS)
    table("At 120x36", "CPU a frame", "Bytes a frame", "Of a core", "To the first text")
    for name, costs, start in zip(commands, zip(*rounds), starts):
        row(name, figure([cost.cpu_ms_a_frame for cost in costs], " ms"),
            figure([cost.bytes_a_frame for cost in costs]),
            figure([cost.percent_of_a_core for cost in costs], " %"), figure(start, " ms"))


def keys() -> None:
    table("From a key to its paint, in a burst of a million on 64 Ps", "Median", "p99", "Worst")
    for name, flags in {"at the demo's speed": [], "at speed 1": ["--speed", "1"]}.items():
        waits = [wait for _ in range(min(ROUNDS, 3))
                 for wait in terminal.key_latencies([GMPSCOPE, "--procs", "64", *flags], 3)]
        figures = median(waits), quantiles(waits, n=100)[-1], max(waits)
        row(f"{name}, {len(waits)} keys", *(f"{number(wait)} ms" for wait in figures))


def scale() -> None:
    def counted(work: str, count: int, procs: int = 4) -> Callable[[], Run]:
        return partial(ours, work, procs, "--lockstep", "--set", f"count={count}")

    def demo(length: str) -> Callable[[], Run]:
        return partial(run, [GMPSCOPE, "--lockstep", "--format", "json", "--seed", "1", "--for", length])

    table("Ten times the", "Takes")
    pairs = {
        "goroutines, 500,000 to 5 million": (counted("spawn", 500_000), counted("spawn", 5_000_000)),
        "events, 0.8 to 8 million": (counted("yield", 100_000), counted("yield", 1_000_000)),
        "Ps, 25 to 250": (counted("spawn", 500_000, 25), counted("spawn", 500_000, 250)),
        "running time of the demo, 1 to 10 minutes": (demo("1m"), demo("10m")),
    }
    for name, pair in pairs.items():
        small, large = seconds(*pair)
        row(name, ratio(large, small))

    table("Drawing a frame", "10 more goroutines", "9.9 million more")
    for view in ("overview", "timeline", "goroutines", "source"):
        costs = interleave(*(partial(inside, "frame", count, view) for count in ("10", "9900000")),
                           rounds=min(ROUNDS, 3))
        row(view, *(figure(cost, " µs") for cost in costs))

    table("The demo in the player, at full speed", "Events", "Peak memory")
    for hours in (0.1, 1, 4):
        played = run([INSIDE, "play", str(int(3600 * hours))])
        row(f"{hours} h", number(float(played.output)), f"{number(played.megabytes)} MiB")


SECTIONS = {section.__name__: section
            for section in (scheduler, memory, burn, lockstep, sweep, screen, keys, scale)}

if __name__ == "__main__":
    if unknown := set(sys.argv[3:]) - SECTIONS.keys():
        sys.exit(f"bench: there is no section {unknown.pop()}; try {' '.join(SECTIONS)}")
    print(f"{ROUNDS} rounds on {os.cpu_count()} cores, at a load of {os.getloadavg()[0]:.1f}. "
          "Our goroutines have no stacks, and Go's do.")
    for chosen in sys.argv[3:] or SECTIONS:
        SECTIONS[chosen]()
