"""Where the `banco` program starts. It imports nothing before it can answer Ctrl-C."""

import gc
import sys


def main() -> None:
    gc.set_threshold(50_000)  # imports make many objects and no garbage, so looking for it only slows the start
    try:
        from banco.cli import main as program

        program.main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
