"""Go's true steals, which the probe reports, beside the engine's.

    compare.py GMPSCOPE RUNS

Go must be on the PATH. The engine is given as many cores as this machine has.
"""

import json
import os
import subprocess
import sys
from statistics import quantiles

GMPSCOPE, RUNS = sys.argv[1], int(sys.argv[2])
ROUNDS = 20  # as in both programs
ENGINE = ["run", "tests/conformance/scenarios/shares.gmp", "--set", f"cores={os.cpu_count()}"]
SIDES = {"Go": ["go", "tests/conformance/steals/main.go", "--speed", "1"],
         "Lockstep": [*ENGINE, "--lockstep"],
         "Live": [*ENGINE, "--live"]}


def steal_sizes(arguments: list[str], procs: int, seed: int) -> list[int]:
    command = [GMPSCOPE, *arguments, "--procs", str(procs), "--seed", str(seed), "--format", "events"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    events = (json.loads(line) for line in output.splitlines())
    return [len(event["gs"]) for event in events if event["ev"] == "steal" and event["gs"]]


def main() -> None:
    print("\n| Ps | Side | Steals a round | Gs stolen a round | Size: median (P10 to P90) |")
    print("|---:|---|---:|---:|---|")
    for procs in (2, 4):
        sizes: dict[str, list[int]] = {side: [] for side in SIDES}
        for seed in range(1, RUNS + 1):
            for side, arguments in SIDES.items():
                sizes[side] += steal_sizes(arguments, procs, seed)
        for side, found in sizes.items():
            tenths = quantiles(found, n=10, method="inclusive")
            print(f"| {procs} | {side} | {len(found) / RUNS / ROUNDS:.1f} "
                  f"| {sum(found) / RUNS / ROUNDS:.1f} "
                  f"| {tenths[4]:.0f} ({tenths[0]:.0f} to {tenths[8]:.0f}) |", flush=True)


if __name__ == "__main__":
    main()
