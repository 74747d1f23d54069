import csv
import sys
from dataclasses import dataclass


@dataclass
class Traffic:
    requests: int = 0
    errors: int = 0
    slowest_ms: int = 0


def tally(lines: list[str]) -> tuple[dict[str, Traffic], int]:
    """The traffic of each path, and how many lines were skipped."""
    by_path: dict[str, Traffic] = {}
    skipped = 0
    for line in lines:
        parts = line.split()
        if not parts:
            continue
        if len(parts) != 4 or not parts[2].isdigit() or not parts[3].isdigit():
            skipped += 1
            continue
        traffic = by_path.setdefault(parts[1], Traffic())
        traffic.requests += 1
        if int(parts[2]) >= 400:
            traffic.errors += 1
        traffic.slowest_ms = max(traffic.slowest_ms, int(parts[3]))
    return by_path, skipped


def write_report(name: str, by_path: dict[str, Traffic]) -> None:
    with open(name, "w", newline="") as report:
        writer = csv.writer(report)
        writer.writerow(["path", "requests", "errors", "slowest_ms"])
        for path in sorted(by_path, key=lambda path: (-by_path[path].requests, path)):
            traffic = by_path[path]
            writer.writerow([path, traffic.requests, traffic.errors, traffic.slowest_ms])


def main() -> int:
    if len(sys.argv) != 3:
        print("Usage: main.py LOG REPORT", file=sys.stderr)
        return 2
    try:
        with open(sys.argv[1]) as log:
            by_path, skipped = tally(log.readlines())
    except OSError:
        print(f"Cannot read {sys.argv[1]}", file=sys.stderr)
        return 1
    write_report(sys.argv[2], by_path)
    print(f"{sum(traffic.requests for traffic in by_path.values())} requests, {skipped} skipped")
    return 0


if __name__ == "__main__":
    sys.exit(main())
