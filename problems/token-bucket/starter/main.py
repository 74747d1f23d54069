import sys


def main() -> None:
    """Print `allow N` or `deny N` for each request, and then `allowed A of R`."""
    capacity, rate = map(int, input().split())
    for line in sys.stdin:
        time, client, cost = line.split()
        # Replace this line with the decision. Note that time and cost are still strings.
        print(capacity, rate, time, client, cost)


if __name__ == "__main__":
    main()
