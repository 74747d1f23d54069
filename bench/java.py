"""Java's workload, and its peer: javac and Debian's JUnit 4."""

from pathlib import Path

import workloads
from measure import Job

JUNIT = "/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar"
SOURCE = (workloads.LIMITER / "reference/Main.java").read_text()
EDIT = ("class RateLimiter {\n", "class RateLimiter {\n    long edit = NL;\n")
CASES = workloads.tests(
    "@Test public void caseNUMBER() { RateLimiter limiter = new RateLimiter();\n",
    "assertEquals(ANSWER, limiter.isAllowed(ARGUMENTS));\n",
    "}\n",
)
IMPORTS = "import static org.junit.Assert.assertEquals;\nimport org.junit.Test;\n"
FILES = {
    "problems/p.yaml": workloads.problem().replace("[python, javascript, rust]", "[java]"),
    "Main.java": SOURCE,
    "peer/Main.java": SOURCE,
    "peer/MainTest.java": f"{IMPORTS}public class MainTest {{\n{CASES}}}\n",
}


def peer(folder: Path) -> Job:
    build = f'out=$(mktemp -d -p .) && javac -cp {JUNIT} -d "$out" *.java'
    script = f'{build} && java -cp "{JUNIT}:$out" org.junit.runner.JUnitCore MainTest'
    return Job(["sh", "-c", script], folder / "peer", says="OK (12 tests)")
