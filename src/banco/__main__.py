"""Where the `banco` program starts. It imports nothing before it can answer Ctrl-C."""

import sys


def main() -> None:
    try:
        from banco.cli import main as program

        program.main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
