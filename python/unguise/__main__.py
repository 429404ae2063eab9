"""The `unguise` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Run the command line, which Ctrl-C then ends at once."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["unguise", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
