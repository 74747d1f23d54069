import sys


def main() -> int:
    """Reads the log that sys.argv[1] names, writes the report to sys.argv[2], and returns the exit status."""
    raise NotImplementedError


if __name__ == "__main__":
    sys.exit(main())
