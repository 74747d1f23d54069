"""The twelve limiter cases, and twelve for pandas, written out for `grade` and for each of its peers."""

from pathlib import Path

PROBLEMS = Path(__file__).resolve().parent.parent / "problems"
LIMITER = PROBLEMS / "sliding-window"

Call = tuple[str, int, int, int, bool]


def case(number: int) -> list[Call]:
    """Each call's user, time, limit and window, and its answer."""
    window, start = 5 + number, 100 * number
    calls = [
        ("a", start, 1, window, True),
        ("a", start + window - 1, 1, window, False),
        ("b", start + window, 1, window, True),
    ]
    # Only the last rule's cases catch an off-by-one.
    return [*calls[:2], ("a", start + window, 1, window, True)] if number >= 9 else calls[: 1 + number % 3]


CASES = [case(number) for number in range(12)]


def problem(cases: list[list[Call]] = CASES, per_rule: int = 3) -> str:
    lines = [
        "languages: [python, javascript, rust]",
        "interface: |",
        "  class RateLimiter:",
        "      def is_allowed(self, user_id: str, timestamp: int, max_actions: int, window_seconds: int) -> bool",
        "setup: limiter = RateLimiter()",
        "rules:",
    ]
    for number, calls in enumerate(cases):
        lines += [f"  - name: Rule {number // per_rule}", "    cases:"] if number % per_rule == 0 else []
        lines.append(f"      case {number}: |")
        lines += [
            f'        limiter.is_allowed("{user}", {time}, {limit}, {window}) -> {ok}'
            for user, time, limit, window, ok in calls
        ]
    return "\n".join(lines) + "\n"


def tests(opening: str, check: str, closing: str, lower: bool = True) -> str:
    """The same cases in a peer's form, from templates for a case's start, one call and its end."""
    text = ""
    for number, calls in enumerate(CASES):
        text += opening.replace("NUMBER", str(number))
        for user, time, limit, window, ok in calls:
            text += check.replace("ARGUMENTS", f'"{user}", {time}, {limit}, {window}').replace(
                "ANSWER", str(ok).lower() if lower else str(ok)
            )
        text += closing
    return text


UNITTEST = "import unittest\nfrom main import RateLimiter\nclass Cases(unittest.TestCase):\n" + tests(
    "    def test_NUMBER(self):\n        limiter = RateLimiter()\n",
    "        self.assertIs(limiter.is_allowed(ARGUMENTS), ANSWER)\n",
    "",
    lower=False,
)
PLAIN_PYTEST = "from main import RateLimiter\n" + tests(
    "def test_NUMBER():\n    limiter = RateLimiter()\n",
    "    assert limiter.is_allowed(ARGUMENTS) is ANSWER\n",
    "",
    lower=False,
)
NODE_TEST = (
    "const { test } = require('node:test'), assert = require('node:assert'), { RateLimiter } = require('./main.js');\n"
    + tests(
        "test('NUMBER', () => { const limiter = new RateLimiter();\n",
        "assert.strictEqual(limiter.isAllowed(ARGUMENTS), ANSWER);\n",
        "});\n",
    )
)
CARGO_TEST = tests(
    "#[test] fn case_NUMBER() { let mut limiter = RateLimiter::new();\n",
    "assert_eq!(limiter.is_allowed(ARGUMENTS), ANSWER);\n",
    "}\n",
)
LRU_CARGO_TEST = """#[test] fn evicts() {
    let mut cache = LRUCache::new(1).unwrap();
    cache.put("a", 1);
    cache.put("b", 2);
    assert_eq!((cache.get("a"), cache.size()), (None, 1));
}"""

PYTHON = """\
class RateLimiter:
    def __init__(self):
        self.log = {}

    def is_allowed(self, user_id, timestamp, max_actions, window_seconds):
        times = self.log.setdefault(user_id, [])
        allowed = len(times) < max_actions or timestamp - times[-max_actions] >= window_seconds
        if allowed:
            times.append(timestamp)
        return allowed
"""
OFF_BY_ONE = PYTHON.replace(">= window", "> window")
HANGING = PYTHON.replace(
    "        if allowed:", "        while timestamp == 900:\n            pass\n        if allowed:"
)
JAVASCRIPT = (LIMITER / "reference/main.js").read_text()
RUST = (LIMITER / "reference/main.rs").read_text()
QUOTA = (PROBLEMS / "fixed-quota/reference/main.py").read_text()

PANDAS = "pandas==2.3.3"
SALES = """\
import pandas as pd

def totals(sales: pd.DataFrame) -> pd.Series:
    return sales.groupby("shop")["amount"].sum()
"""


def sale(number: int) -> tuple[str, str]:
    """A call and its answer. Only the last rule's cases have a shop twice."""
    if number < 9:
        return (
            f'totals(DataFrame({{"shop": ["b", "a"], "amount": [{number}, 2]}}))',
            f'Series({{"a": 2, "b": {number}}})',
        )
    return f'totals(DataFrame({{"shop": ["a", "a"], "amount": [{number}, 2]}}))', f'Series({{"a": {number + 2}}})'


def sales_problem() -> str:
    lines = [f"packages: [{PANDAS}]", "rules:"]
    for number in range(12):
        lines += [f"  - name: Rule {number // 3}", "    cases:"] if number % 3 == 0 else []
        lines += [f"      case {number}: |", "        {} -> {}".format(*sale(number))]
    return "\n".join(lines) + "\n"


def sales_tests() -> str:
    text = "from pandas import DataFrame, Series\nfrom main import totals\n"
    for number in range(12):
        text += "def test_{}():\n    assert {}.equals({})\n".format(number, *sale(number))
    return text
