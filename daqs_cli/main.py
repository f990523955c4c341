"""The entry point: the one place that prints errors and picks the exit code."""

import gc
import io
import os
import platform
import signal
import sys
from collections.abc import Sequence

from daqs_cli.errors import OUT_OF_MEMORY, DaqsError, system_errors
from daqs_cli.wording import printable

BAD_INPUT = 1
INTERRUPTED = 128 + signal.SIGINT
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000  # at Python's 700, the collector searches the imports again and again
# For `mallopt`: one arena; arrays of up to 32 MB come from it; and it keeps 256 MB for the next ones.
MALLOC_OPTIONS = {-8: 1, -3: 32 << 20, -1: 256 << 20}


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code. typer reports bad usage itself, with code 2."""
    try:
        from daqs_cli.commands.app import build_app  # inside, so that Ctrl-C is quiet while importing

        with system_errors():
            build_app(arguments)(arguments, prog_name="daqs")
    except SystemExit as ending:
        # A reader that has seen enough, as `head` does, is no fault. typer and rich exit silently on it.
        return 0 if isinstance(ending.__context__, BrokenPipeError) else int(ending.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except DaqsError as error:
        return complain(str(error))
    except MemoryError:
        return complain(OUT_OF_MEMORY)
    return 0


def complain(message: str) -> int:
    print("daqs:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return BAD_INPUT


def share_one_heap() -> None:
    """Arrow, numpy and each thread would keep what they free for themselves, a third of all memory."""
    if platform.libc_ver()[0] == "glibc":
        import ctypes

        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        for option, value in MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    else:  # closed by the shell
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    # A kill unwinds as Ctrl-C does, so that half-written files are cleared away.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    # Our arrays are too small or too sparse for BLAS threads, which cost start-up time and spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    share_one_heap()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    code = run(sys.argv[1:])
    gc.freeze()  # spares the last search, as the process is about to end
    sys.exit(code)
