"""The workloads of C and C++, and their peers. GoogleTest is Debian's `libgtest-dev`."""

from dataclasses import dataclass
from pathlib import Path

import workloads
from measure import Job

SANITIZERS = "-fsanitize=address,signed-integer-overflow,integer-divide-by-zero,shift,bounds,return,unreachable,bool"
LIMITER = (workloads.LIMITER / "reference/main.cpp").read_text()
GOOGLE_TEST = '#include <gtest/gtest.h>\n#include "main.cpp"\n' + workloads.tests(
    "TEST(Limiter, CaseNUMBER) { RateLimiter limiter;\n", "EXPECT_EQ(limiter.is_allowed(ARGUMENTS), ANSWER);\n", "}\n"
)
CONTEST = """\
#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<long long> xs(n);
    for (auto& x : xs) cin >> x;
    sort(xs.begin(), xs.end());
    cout << xs[n / 2] << "\\n";
}
"""
C = """\
#include <stdio.h>
#include <stdlib.h>
static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
int main() {
    int n;
    scanf("%d", &n);
    int *xs = malloc(n * sizeof *xs);
    for (int i = 0; i < n; i++) scanf("%d", &xs[i]);
    qsort(xs, n, sizeof *xs, order);
    printf("%d\\n", xs[n / 2]);
    free(xs);
}
"""
MEDIANS = {
    f"problems/p/data/{number}.{extension}": text
    for number in range(12)
    for extension, text in (("in", f"3\n{number + 2} {number} {number + 1}\n"), ("ans", f"{number + 1}\n"))
}
RULES = "rules: [{name: Median, data: data}]\n"
EACH_CASE = 'for f in ../problems/p/data/*.in; do ./a.out < "$f"; done'
PROGRAM_EDIT = ("int main() {\n", "int main() {\nvolatile long edit = N;\n")


@dataclass
class Row:
    name: str
    file: str
    source: str
    edit: tuple[str, str]
    other_files: dict[str, str]
    peer_name: str
    peer_script: str
    peer_says: str
    target: str

    def files(self) -> dict[str, str]:
        return {self.file: self.source, f"peer/{self.file}": self.source, **self.other_files}

    def peer(self, folder: Path) -> Job:
        """LeakSanitizer is off, as the problems do not look for leaks either."""
        env = {"ASAN_OPTIONS": "detect_leaks=0"}
        return Job(["sh", "-ec", self.peer_script], folder / "peer", says=self.peer_says, env=env)


ROWS = [
    Row(
        "C++, after an edit",
        "main.cpp",
        LIMITER,
        ("public:\n", "public:\nlong edit = N;\n"),
        {
            "problems/p.yaml": workloads.problem().replace("[python, javascript, rust]", "[cpp]"),
            "peer/test.cpp": GOOGLE_TEST,
        },
        "GoogleTest, with no sanitisers",
        "g++ test.cpp -lgtest -lgtest_main -pthread; ./a.out",
        "PASSED  ] 12",
        "3x",
    ),
    Row(
        "A contest program in C++, after an edit",
        "main.cpp",
        CONTEST,
        PROGRAM_EDIT,
        {"problems/p/problem.yaml": f"languages: [cpp]\nsanitize: false\n{RULES}", **MEDIANS},
        "`g++ -O2` and 12 runs",
        f"g++ -O2 main.cpp; {EACH_CASE}",
        "12",
        "2.4x",
    ),
    Row(
        "C, after an edit",
        "main.c",
        C,
        PROGRAM_EDIT,
        {"problems/p/problem.yaml": f"languages: [c]\n{RULES}", **MEDIANS},
        "gcc with the same sanitisers, and 12 runs",
        f"gcc -g1 {SANITIZERS} main.c; {EACH_CASE}",
        "12",
        "1.2x",
    ),
]
