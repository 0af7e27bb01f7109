"""Prints NumPy's results as JSON: the variables and output of each script, and the value of each expression."""

import contextlib
import io
import json
import sys
from pathlib import Path

import numpy as np


def describe_value(value):
    array = np.asarray(value)
    return {"shape": array.shape, "dtype": str(array.dtype), "elements": array.astype(float).ravel().tolist()}


def run_script(text):
    variables = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(text, variables)
    numeric_types = (np.ndarray, np.number, int, float)
    values = {name: describe_value(value) for name, value in variables.items() if isinstance(value, numeric_types)}
    return {"output": output.getvalue(), "values": values}


directory = Path(sys.argv[1])
results = {path.name: run_script(path.read_text()) for path in directory.glob("scripts/*.py")}
prelude, expressions = (directory / "expressions.txt").read_text().split("\n---\n")
for line in expressions.splitlines():
    statements, _, expression = line.rpartition("; ")
    results[line] = run_script(f"{prelude}\n{statements}\nresult = {expression}\nresult = np.asarray(result)")
modules = {"np": np, "np.linalg": np.linalg, "np.fft": np.fft}
names = [f"{path}.{name}" for path, module in modules.items() for name in module.__all__ if name[0] != "_"]
results["public names"] = {"output": " ".join(names), "values": {}}
json.dump(results, sys.stdout)
