"""The program: `git-knowledge`, or `python -m git_knowledge`."""

import gc
import sys


def run() -> int:
    # Importing and extracting make many objects and few cycles. Collecting as often as usual, and once more at exit,
    # would be a tenth of a short command's time.
    gc.set_threshold(100_000)
    from git_knowledge.cli.main import main

    # A hook runs beside the user's own work, and leaves that the other cores.
    if sys.argv[1:2] != ["hook"]:
        from git_knowledge.workers import allow_workers

        allow_workers()
    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    raise SystemExit(run())
