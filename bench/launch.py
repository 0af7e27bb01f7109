"""Starts Quadrille for the benchmarks.

It builds and runs this checkout, unless QUADRILLE_JAVA holds a command of the form `java [options] -cp CLASS_PATH`
with Quadrille on its class path. That needs no Maven. The benchmarks of the shell and the notebook always use the launcher.
"""

import contextlib
import functools
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HOME = Path(__file__).resolve().parents[1]
LAUNCHER = HOME / "bin/quadrille"
LAUNCHER_BUILD = HOME / "target/launcher"
MODULE_OPTIONS = ["--enable-native-access=ALL-UNNAMED"]
CUSTOM_JAVA = shlex.split(os.environ.get("QUADRILLE_JAVA", ""))
TIMEOUT_SECONDS = 120
DEFAULT_CACHE_HOME = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or DEFAULT_CACHE_HOME, "quadrille")


def find_jdk_tool(name: str) -> str:
    return subprocess.check_output([HOME / "bin/find-jdk"], text=True).strip() + f"/bin/{name}"


@functools.cache
def get_class_path() -> str:
    """Quadrille and its libraries. Builds this checkout if it is used and out of date."""
    if CUSTOM_JAVA:
        if "-cp" not in CUSTOM_JAVA[:-1]:
            sys.exit(f"QUADRILLE_JAVA must contain -cp CLASS_PATH, but is: {shlex.join(CUSTOM_JAVA)}")
        return CUSTOM_JAVA[CUSTOM_JAVA.index("-cp") + 1]
    subprocess.run([LAUNCHER, "--version"], check=True, stdout=subprocess.DEVNULL)
    return str(LAUNCHER_BUILD / "quadrille.jar")


def get_java_command(*class_directories: Path, use_aot_cache: bool = False) -> list[str]:
    """A command that lacks only the main class, with `class_directories` appended to Quadrille's class path.

    With `use_aot_cache`, a checkout's JVM loads the launcher's ahead-of-time cache, as scripts and notebooks do.
    """
    class_path = os.pathsep.join([get_class_path(), *map(str, class_directories)])
    aot_options = ["-Xlog:disable", f"-XX:AOTCache={LAUNCHER_BUILD}/quadrille.aot"] if use_aot_cache else []
    java = CUSTOM_JAVA or [find_jdk_tool("java"), f"@{HOME}/bin/jvm.options", *aot_options]
    # The JVM ignores a cache that was created without MODULE_OPTIONS. Omitting them costs a warning on standard error.
    has_aot_cache = any(option.startswith("-XX:AOTCache=") for option in java)
    # The last -cp takes effect.
    return [*java, *([] if has_aot_cache else MODULE_OPTIONS), "-cp", class_path]


def compile_java(sources: list[Path], output_directory: Path) -> None:
    options = ["-proc:none", "-cp", get_class_path(), "-d", output_directory]
    subprocess.run([find_jdk_tool("javac"), *options, *sources], check=True)


def get_script_command() -> list[str]:
    """A command that runs the script on its standard input on the CPU."""
    main = [f"-Dquadrille.home={HOME}", "dev.quadrille.cli.Main"]
    return [*([*get_java_command(), *main] if CUSTOM_JAVA else [str(LAUNCHER)]), "run", "--device", "cpu", "-"]


@contextlib.contextmanager
def create_empty_kernel_cache() -> Iterator[dict[str, str]]:
    """Yields an environment in which no kernel is cached, while unpacked libraries and launcher builds stay available."""
    if not (USER_CACHE / "native").exists():
        # Unpacking LLVM and OpenBLAS happens once per installation, so no measurement should include it.
        source = "solve(rand(600, 600), rand(600, 1).exp()).eval();"
        subprocess.run(get_script_command(), input=source, text=True, check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as cache_home:
        cache = Path(cache_home, "quadrille")
        cache.mkdir()
        for directory in [*USER_CACHE.glob("native"), *USER_CACHE.glob("class-path"), *USER_CACHE.glob("launcher-*")]:
            (cache / directory.name).symlink_to(directory)
        # The CUDA driver has a cache of its own.
        yield os.environ | {"XDG_CACHE_HOME": cache_home, "CUDA_CACHE_PATH": cache_home}


def run_script(source: str, directory: str | None = None, environment: dict[str, str] | None = None) -> list[float]:
    """Runs a script on the CPU, and returns the numbers that it prints. The default `environment` has no cached kernels."""
    with contextlib.nullcontext(environment) if environment else create_empty_kernel_cache() as variables:
        output = subprocess.check_output(get_script_command(), input=source, text=True, cwd=directory, env=variables)
    return [float(token) for token in output.split()]


@contextlib.contextmanager
def install_temporary_kernelspec() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as prefix:
        subprocess.run([LAUNCHER, "install-kernel", "--prefix", prefix], check=True, stdout=subprocess.DEVNULL)
        os.environ["JUPYTER_PATH"] = f"{prefix}/share/jupyter"
        yield


@contextlib.contextmanager
def start_kernel_client(environment: dict[str, str]) -> Iterator:
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel(kernel_name="quadrille", startup_timeout=TIMEOUT_SECONDS, env=environment)
    try:
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
