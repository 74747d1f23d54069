import sys

# Buckets count thousandths of a token, so they gain exactly `rate` of them each millisecond.
SCALE = 1000


def main() -> None:
    capacity, rate = map(int, input().split())
    full = capacity * SCALE
    buckets: dict[str, tuple[int, int]] = {}
    requests = [line.split() for line in sys.stdin]
    allowed = 0
    for time, client, cost in requests:
        now, price = int(time), int(cost) * SCALE
        level, updated = buckets.get(client, (full, now))
        level = min(full, level + (now - updated) * rate)
        if level >= price:
            level -= price
            allowed += 1
            print("allow", level // SCALE)
        else:
            print("deny", level // SCALE)
        buckets[client] = (level, now)
    print(f"allowed {allowed} of {len(requests)}")


if __name__ == "__main__":
    main()
