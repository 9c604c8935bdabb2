"""Times GIFs of the overview at 100x30 and 1080p, and a deck. Usage: export.py GMPSCOPE ROUNDS"""
import os
import statistics
import subprocess
import sys
import tempfile
import time

TIMES_FASTER, MOST_MEGABYTES, MOST_GROWTH = 5, 2, 1.5
DECK_MOST_KILOBYTES, DECK_MOST_SECONDS = 300, 1


def peak_memory(pid):
    """In bytes, or 0. Linux's ru_maxrss would count the Python that the child was forked from."""
    try:
        with open(f"/proc/{pid}/status") as status:
            return sum(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))
    except OSError:
        return 0


def export(program, what, path):
    """Returns the wall and CPU seconds, and the peak memory and the file's size in megabytes."""
    start = time.perf_counter()
    child = subprocess.Popen([program, "export", *what, "--force", "-o", path],
                             stdout=subprocess.DEVNULL)
    memory = ended = 0
    while not ended:
        memory = max(memory, peak_memory(child.pid))
        time.sleep(0.01)
        ended, status, usage = os.wait4(child.pid, os.WNOHANG)
    if status != 0:
        sys.exit("the export failed")
    memory = memory or usage.ru_maxrss
    return (time.perf_counter() - start, usage.ru_utime + usage.ru_stime, memory / 1e6,
            os.path.getsize(path) / 1e6)


def main(program, rounds):
    print("length    wall     CPU  faster   memory     file")
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        for seconds, times in (30, int(rounds)), (300, 1):
            what = ["demo", "--length", f"{seconds}s", "--hold", "0"]
            runs = [export(program, what, os.path.join(folder, "a.gif")) for _ in range(times)]
            wall, cpu, memory, size = results[seconds] = [statistics.median(x) for x in zip(*runs)]
            print(f"{seconds:4} s {wall:5.1f} s {cpu:5.1f} s {seconds / wall:6.1f}x "
                  f"{memory:5.1f} MB {size:5.2f} MB")
        for name in "tour.cast", "tour.gif", "tour.html":
            runs = [export(program, ["tour"], os.path.join(folder, name)) for _ in range(int(rounds))]
            wall, cpu, _, size = results[name] = [statistics.median(x) for x in zip(*runs)]
            print(f"{name:9} {wall:5.2f} s, {cpu:5.2f} s of CPU, {size * 1000:5.0f} kB")
    deck_wall, _, _, deck_size = results["tour.html"]
    wall, _, memory, size = results[30]
    targets = {f"{TIMES_FASTER} times faster than it plays": 30 / wall >= TIMES_FASTER,
               f"under {MOST_MEGABYTES} MB": size < MOST_MEGABYTES,
               f"10 times as long in under {MOST_GROWTH} times the memory":
                   results[300][2] < MOST_GROWTH * memory,
               f"a deck under {DECK_MOST_KILOBYTES} kB": deck_size * 1000 < DECK_MOST_KILOBYTES,
               f"a deck in under {DECK_MOST_SECONDS} s": deck_wall < DECK_MOST_SECONDS}
    for target, met in targets.items():
        print("met:   " if met else "MISSED:", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
