"""Lets a bucket fill beyond its capacity."""

import sys
from dataclasses import dataclass


@dataclass
class Bucket:
    thousandths: int
    updated: int = 0


def main() -> None:
    capacity, rate = map(int, input().split())
    buckets: dict[str, Bucket] = {}
    allowed = total = 0
    for line in sys.stdin:
        time, client, cost = line.split()
        bucket = buckets.setdefault(client, Bucket(capacity * 1000, int(time)))
        bucket.thousandths += (int(time) - bucket.updated) * rate
        bucket.updated = int(time)

        fits = bucket.thousandths >= int(cost) * 1000
        if fits:
            bucket.thousandths -= int(cost) * 1000
            allowed += 1
        total += 1
        print("allow" if fits else "deny", bucket.thousandths // 1000)
    print(f"allowed {allowed} of {total}")


if __name__ == "__main__":
    main()
