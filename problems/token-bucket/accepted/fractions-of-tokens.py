"""Counts tokens as exact fractions, and reads with input() until the input ends."""

from fractions import Fraction

capacity, rate = (int(word) for word in input().split())
tokens: dict[str, Fraction] = {}
last_seen: dict[str, int] = {}
decisions: list[str] = []
while True:
    try:
        time, client, cost = input().split()
    except EOFError:
        break
    gained = Fraction(int(time) - last_seen.get(client, 0), 1000) * rate
    held = min(Fraction(capacity), tokens.get(client, capacity) + gained)
    decisions.append("allow" if held >= int(cost) else "deny")
    tokens[client] = held - int(cost) if held >= int(cost) else held
    last_seen[client] = int(time)
    print(decisions[-1], int(tokens[client]))
print("allowed", decisions.count("allow"), "of", len(decisions))
