#!/usr/bin/env python3
"""Times a script's first saved plot beside matplotlib's, each in a new process. Needs matplotlib."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import launch

# Both scripts print the seconds from their first statement until the file is written.
QUADRILLE_SCRIPT = """
long start = System.nanoTime();
var x = linspace(0, 10, 300);
plot(x, x.sin()).title("Wave").xLabel("time").yLabel("amplitude").save("plot.%s");
IO.println((System.nanoTime() - start) / 1e9);
"""
MATPLOTLIB_SCRIPT = """
import time
start = time.perf_counter()
import matplotlib.pyplot as plt
import numpy as np
x = np.linspace(0, 10, 300)
figure, axes = plt.subplots(figsize=(720 / 96, 450 / 96))
axes.plot(x, np.sin(x))
axes.set(title="Wave", xlabel="time", ylabel="amplitude")
figure.savefig("plot.%s", dpi=192)
print(time.perf_counter() - start)
"""


def time_script(command: list[str], source: str, directory: str) -> tuple[float, float]:
    """Returns the seconds that the script reports, and those of its whole process."""
    start = time.perf_counter()
    output = subprocess.check_output(command, input=source, text=True, cwd=directory)
    return float(output), time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--format", choices=["png", "svg", "pdf"], action="append", help="all by default")
    options = parser.parse_args()
    print(f"Median seconds of {options.runs} runs: in the script / for the whole process")
    print(f"{'':6}{'Quadrille':>16}{'matplotlib':>16}{'ratio':>16}")
    with tempfile.TemporaryDirectory() as directory:
        for extension in options.format or ["png", "svg", "pdf"]:
            runs = [
                time_script(launch.get_script_command(), QUADRILLE_SCRIPT % extension, directory)
                + time_script([sys.executable, "-"], MATPLOTLIB_SCRIPT % extension, directory)
                for _ in range(options.runs)
            ]
            script, process, peer_script, peer_process = map(statistics.median, zip(*runs, strict=True))
            pairs = [(script, process), (peer_script, peer_process), (peer_script / script, peer_process / process)]
            print(f"{extension:6}" + "".join(f"{first:.2f} / {second:.2f}".rjust(16) for first, second in pairs))


if __name__ == "__main__":
    main()
