"""Java's workload, and its peer: javac and Debian's JUnit 4."""

import re
from pathlib import Path

import workloads
from measure import Job

JUNIT = "/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar"
SOURCE = (workloads.LIMITER / "reference/Main.java").read_text()
EDIT = ("class RateLimiter {\n", "class RateLimiter {\n    long edit = NL;\n")


def junit_tests() -> str:
    """The same cases as the other peers run, read from the `unittest` file."""
    methods = []
    for number, case in enumerate(workloads.UNITTEST.split("def test")[1:]):
        calls = re.findall(r"is_allowed\((.*?)\).*?(True|False)", case.replace("'", '"'))
        checks = "".join(f"assertEquals({answer.lower()}, limiter.isAllowed({given}));\n" for given, answer in calls)
        methods.append(f"@Test public void case{number}() {{\nRateLimiter limiter = new RateLimiter();\n{checks}}}\n")
    imports = "import static org.junit.Assert.assertEquals;\nimport org.junit.Test;\n"
    return f"{imports}public class MainTest {{\n{''.join(methods)}}}\n"


FILES = {
    "problems/p.yaml": workloads.problem().replace("[python, javascript, rust]", "[java]"),
    "Main.java": SOURCE,
    "peer/Main.java": SOURCE,
    "peer/MainTest.java": junit_tests(),
}


def peer(folder: Path) -> Job:
    script = f'out=$(mktemp -d -p .) && javac -cp {JUNIT} -d "$out" *.java && java -cp "{JUNIT}:$out" org.junit.runner.JUnitCore MainTest'
    return Job(["sh", "-c", script], folder / "peer", says="OK (12 tests)")
