"""Keeps one number for each client: when its bucket will be full, on a clock that ticks once per thousandth."""

import sys


def main() -> None:
    capacity, rate, *words = sys.stdin.read().split()
    full_at: dict[str, int] = {}
    allowed = 0
    for time, client, cost in zip(words[::3], words[1::3], words[2::3], strict=True):
        now = int(time) * int(rate)
        missing = max(0, full_at.get(client, 0) - now)
        whole_tokens = (int(capacity) * 1000 - missing) // 1000
        if whole_tokens < int(cost):
            print("deny", whole_tokens)
            continue
        full_at[client] = now + missing + int(cost) * 1000
        allowed += 1
        print("allow", whole_tokens - int(cost))
    print("allowed", allowed, "of", len(words) // 3)


if __name__ == "__main__":
    main()
