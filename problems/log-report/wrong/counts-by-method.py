# Gives GET and POST of one path a line each.
import sys

if len(sys.argv) != 3:
    print("Usage: main.py LOG REPORT", file=sys.stderr)
    sys.exit(2)
try:
    with open(sys.argv[1]) as log:
        lines = [line.split() for line in log if line.strip()]
except OSError:
    sys.exit("Cannot read " + sys.argv[1])

good = [parts for parts in lines if len(parts) == 4 and parts[2].isdigit() and parts[3].isdigit()]
groups = {}
for method, path, status, time in good:
    groups.setdefault((method, path), []).append((path, int(status), int(time)))

with open(sys.argv[2], "w") as report:
    print("path,requests,errors,slowest_ms", file=report)
    for group in sorted(groups.values(), key=lambda group: (-len(group), group[0][0])):
        path = group[0][0]
        if "," in path or '"' in path:
            path = '"' + path.replace('"', '""') + '"'
        errors = sum(status >= 400 for _, status, _ in group)
        print(path, len(group), errors, max(time for _, _, time in group), sep=",", file=report)
print(len(good), "requests,", len(lines) - len(good), "skipped")
