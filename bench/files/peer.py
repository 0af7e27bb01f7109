"""The peers' side of compare.py, with the arguments and the output of FileTimings.java."""

import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np


def create_loader(path: Path) -> Callable[[], object]:
    """Imports the peer for the format of `path`, and returns a function that loads the file."""
    match path.suffix:
        case ".csv":
            import pandas as pd

            return lambda: pd.read_csv(path)
        case ".xlsx":
            import openpyxl  # noqa: F401
            import pandas as pd

            return lambda: pd.read_excel(path)
        case ".mat":
            import scipy.io

            return lambda: scipy.io.loadmat(path)
        case ".h5":
            import h5py

            return lambda: h5py.File(path)["x"][()]
        case ".parquet":
            import pyarrow.parquet as pq

            return lambda: pq.ParquetFile(path).read()
    return lambda: np.load(path)


def create_saver(array: np.ndarray, path: Path, compress: bool = False) -> Callable[[], object]:
    """Imports the peer for the format of `path`, and returns a function that saves `array`."""
    columns = {f"x{index}": array[:, index] for index in range(array.shape[1])}
    match path.suffix:
        case ".csv":
            import pandas as pd

            frame = pd.DataFrame(array)
            return lambda: frame.to_csv(path, index=False)
        case ".xlsx":
            import pandas as pd

            frame = pd.DataFrame(columns)
            return lambda: frame.to_excel(path, index=False)
        case ".mat":
            import scipy.io

            return lambda: scipy.io.savemat(path, {"x": array}, do_compression=compress)
        case ".h5":
            import h5py

            def save_dataset() -> None:
                with h5py.File(path, "w") as file:
                    file.create_dataset("x", data=array, compression="gzip" if compress else None)

            return save_dataset
        case ".parquet":
            import pyarrow as pa
            import pyarrow.parquet as pq

            return lambda: pq.write_table(pa.table(columns), path)
    return lambda: np.save(path, array)


def main() -> None:
    action, source, target, call_count = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4])
    call = create_saver(np.load(source), target) if action == "save" else create_loader(source)
    for index in range(call_count):
        target.unlink(missing_ok=True)
        start = time.perf_counter()
        call()
        seconds = time.perf_counter() - start
        if index == 0:
            print(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
        print(seconds)


if __name__ == "__main__":
    main()
