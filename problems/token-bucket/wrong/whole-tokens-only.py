"""Rounds each refill down, so parts of a token are lost."""

import sys
from dataclasses import dataclass


@dataclass
class Bucket:
    tokens: int
    updated: int = 0


def main() -> None:
    capacity, rate = map(int, input().split())
    buckets: dict[str, Bucket] = {}
    allowed = total = 0
    for line in sys.stdin:
        time, client, cost = line.split()
        bucket = buckets.setdefault(client, Bucket(capacity))
        bucket.tokens += (int(time) - bucket.updated) * rate // 1000
        bucket.tokens = min(bucket.tokens, capacity)
        bucket.updated = int(time)

        fits = bucket.tokens >= int(cost)
        if fits:
            bucket.tokens -= int(cost)
            allowed += 1
        total += 1
        print("allow" if fits else "deny", bucket.tokens)
    print(f"allowed {allowed} of {total}")


if __name__ == "__main__":
    main()
