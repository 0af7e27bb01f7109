#!/usr/bin/env python3
"""Times the same calls, each with its value read, in a script, the shell and a notebook. Needs jupyter_client."""

import os
import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import launch

HERE = Path(__file__).resolve().parent
CODE = (HERE / "timings.jsh").read_text()


def run_launcher(*arguments: str) -> str:
    with launch.create_empty_kernel_cache() as environment:
        return subprocess.check_output([launch.LAUNCHER, *arguments], input=CODE, text=True, env=environment)


def run_in_notebook() -> str:
    output_chunks = []
    with (
        launch.install_temporary_kernelspec(),
        launch.create_empty_kernel_cache() as environment,
        launch.start_kernel_client(environment) as client,
    ):
        client.execute_interactive(
            CODE,
            timeout=launch.TIMEOUT_SECONDS,
            output_hook=lambda message: output_chunks.append(message["content"].get("text", "")),
        )
    return "".join(output_chunks)


def main() -> None:
    os.environ["QUADRILLE_DEVICE"] = "cpu"
    outputs = {"script": run_launcher("run", "-"), "shell": run_launcher(), "notebook": run_in_notebook()}
    times = [dict(re.findall(r"timed\t(.+)\t([\d.E]+)", output)) for output in outputs.values()]
    print("microseconds".ljust(24), *(name.rjust(10) for name in outputs))
    for case in times[0]:
        print(case.ljust(24), *(f"{float(front_end_times[case]):10.2f}" for front_end_times in times))


if __name__ == "__main__":
    main()
