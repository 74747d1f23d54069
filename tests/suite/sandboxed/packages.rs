//! `packages`: with tiny wheels that are made here, and with the real ones of data science.

use std::process::Command;

use super::notebooks::notebook;
use crate::course::{Course, Run, failures, isolate, one_rule, owned, zipped};
use crate::systems::{open_folder, set_mode, without_landlock};

const LISTED: &str = "packages: [Tiny-Kit==1.0]\n";
/// More than a case may take, of both time and memory.
const HEAVY: &str = "import time\ntime.sleep(1.1)\nBALLAST = bytes(150 << 20)\n";
const KIT: &str = "import tiny_bolt\nprint('Hello from kit')\nseen = []\ndef double(n: int) -> int: return 2 * n\n";
const USES_KIT: &str = "import kit\ndef f(n: int) -> int: return kit.double(n)\n";

fn add_wheel(course: &Course, name: &str, requires: &str, files: &[(&str, &str)]) {
    let info = format!("{name}-1.0.dist-info");
    let about = [
        (format!("{info}/METADATA"), format!("Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n{requires}")),
        (format!("{info}/WHEEL"), "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n".to_owned()),
        (format!("{info}/RECORD"), files.iter().map(|(path, _)| format!("{path},,\n")).collect()),
    ];
    let about = about.iter().map(|(path, text)| (path.as_str(), text.as_str()));
    let all: Vec<_> = files.iter().copied().chain(about).map(|(path, text)| (path, text.as_bytes())).collect();
    course.write_bytes(&format!("wheels/{name}-1.0-py3-none-any.whl"), &zipped(&all));
}

/// `Tiny-Kit` is imported as `kit`, and needs `tiny_bolt`.
fn with_kit(problem: &str) -> Course {
    let course = Course::new(problem);
    let files = [("kit/__init__.py", KIT), ("kit/py.typed", ""), ("kit/heavy/__init__.py", HEAVY)];
    add_wheel(&course, "tiny_kit", "Requires-Dist: tiny_bolt\n", &files);
    add_wheel(&course, "tiny_bolt", "", &[("tiny_bolt.py", "SIZE = 8\n")]);
    course
}

/// With the course's wheels, and no others, for a cache of its own.
fn offline(course: &Course, args: &[&str]) -> Command {
    let mut command = course.command(args);
    command.env("GRADE_CACHE", course.own_cache());
    command.env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", course.path("wheels"));
    command
}

/// Moves to the shared cache, once that has mypy and pytest.
fn with_tools(command: &mut Command) -> &mut Command {
    Course::empty().run(&["doctor", "--install"]).exits(0);
    isolate(command);
    command
}

fn run(course: &Course, args: &[&str]) -> Run {
    Run::of(&mut offline(course, args))
}

#[test]
fn check_shows_the_line_of_an_import_that_no_package_supplies() {
    let course = with_kit(&format!("{LISTED}{}", one_rule("import kit, tiny_bolt\nimport kat\nf(1) -> 2")));
    course.write("problems/p/reference/main.py", USES_KIT);
    run(&course, &["check"]).exits(1).says(&["problem.yaml:7", "no module `kat`"]).omits(&["no module `kit`"]);
}

#[test]
fn a_listed_package_is_everywhere_costs_nothing_and_keeps_nothing() {
    let course = with_kit(&format!(
        r#"{LISTED}limits: {{time_ms: 1000, memory_mb: 64}}
rules:
  - name: R
    cases:
      first: ["import kit", "kit.seen.append(1)", "f(2) -> reference"]
      second: ["import kit", "kit.seen -> []", "f(2) -> satisfies(is_double)"]
      program: {{before: "import kit\nkit.seen.append(7)", stdout: "[7]"}}
"#
    ));
    let source = format!("{USES_KIT}import tiny_bolt, kit.heavy\nif __name__ == '__main__': print(kit.seen)\n");
    course.write("problems/p/reference/main.py", &source).submit("main.py", &source);
    course
        .write("problems/p/checks.py", "import kit\ndef is_double(r, n): return None if r == kit.double(n) else 'no'");
    // Two runs meet at an empty cache.
    let runs = std::thread::scope(|scope| [(); 2].map(|()| scope.spawn(|| run(&course, &["mine"]))).map(|t| t.join()));
    let installs = runs.map(|run| run.unwrap().exits(0).text.matches("Installing Tiny-Kit==1.0").count());
    assert_eq!(installs.iter().sum::<usize>(), 1);

    // The student's own memory is still limited, and their own file comes first.
    course.submit("main.py", &format!("{source}MINE = bytes(100 << 20)"));
    run(&course, &["mine"]).exits(1).says(&["memory"]);
    course.submit("main.py", &format!("{source}assert tiny_bolt.SIZE == 1")).write("mine/p/tiny_bolt.py", "SIZE = 1");
    run(&course, &["mine"]).exits(0);

    course.submit("main.py", "import numpy");
    run(&course, &["mine"]).exits(1).says(&["Only the standard library, kit and your own files can be imported."]);
    course.write("problems/p/problem.yaml", &one_rule("f(2) -> 4")).submit("main.py", USES_KIT);
    run(&course, &["mine"]).exits(1).says(&["No module named 'kit'"]);
}

#[test]
fn pytest_and_mypy_see_the_packages() {
    let course = with_kit(&format!(
        r#"{LISTED}rules:
  - {{name: Tests, pytest: test_it.py}}
  - {{name: Types, mypy: {{strict: true, snippet: "import kit\nkit.double('')  # E: incompatible type"}}}}
"#
    ));
    course.write("problems/p/test_it.py", "import kit, main\ndef test_f(): assert main.f(2) == kit.double(2)");
    course.submit("main.py", &format!("import tiny_bolt\n{USES_KIT}"));
    Run::of(with_tools(&mut offline(&course, &["mine"]))).exits(0);
}

#[test]
fn packages_are_shown_checked_and_fetched_ahead() {
    let course = with_kit(&format!("packages: [tiny-kit]\n{}", one_rule("f(2) -> 4")));
    course.write("problems/p/reference/main.py", USES_KIT).submit("main.py", USES_KIT);
    run(&course, &["show", "p"]).says(&["Packages: tiny-kit"]);
    run(&course, &["doctor"]).says(&["tiny-kit: fetched on first use"]);
    run(&course, &["doctor", "--install"]).says(&["✓ packages tiny-kit"]);
    std::fs::remove_dir_all(course.path("wheels")).unwrap();
    run(&course, &["check"]).exits(0).says(&["`tiny-kit` is not pinned"]);
    run(&course, &["export", "handout", "handout"]).exits(0);
    run(&course, &["mine", "--problems", "handout/problems"]).exits(0);
}

#[test]
fn standard_values_are_arguments_with_no_interface_or_reference() {
    let course = with_kit(&format!("{LISTED}{}", one_rule("f(Fraction(1, 3)) -> Fraction(2, 3)")));
    run(course.submit("main.py", USES_KIT), &["mine"]).exits(0);
}

#[test]
fn an_autograder_fetches_its_packages_as_it_is_built() {
    let course = with_kit("");
    // A list that the shared cache has not seen.
    let unseen = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos();
    course.write("problems/p/problem.yaml", &format!("packages: [tiny-kit<{unseen}]\n{}", one_rule("f(2) -> 4")));
    course.write("problems/p/reference/main.py", USES_KIT).write("autograder/submission/main.py", USES_KIT);
    course.run(&["export", "gradescope", "lab.zip"]).exits(0);
    let mut zip = zip::ZipArchive::new(std::fs::File::open(course.path("lab.zip")).unwrap()).unwrap();
    zip.extract(course.path("autograder/source")).unwrap();
    let script = |line: &str, wheels: &str| {
        let mut command = Command::new("bash");
        command.args(["-c", line]).current_dir(course.path("autograder")).env("PIP_NO_INDEX", "1");
        Run::of(with_tools(&mut command).env("PIP_FIND_LINKS", course.path(wheels)))
    };
    script("bash source/setup.sh", "nowhere").exits(2).says(&["could not be installed"]);
    script("bash source/setup.sh", "wheels").exits(0);
    script("cp source/run_autograder . && ./run_autograder", "nowhere").exits(0);
    assert!(course.read("autograder/results/results.json").contains("\"score\": 1"));
}

#[test]
fn packages_that_cannot_be_had_leave_the_work_ungraded() {
    let course = Course::new(&format!("{LISTED}{}", one_rule("f(2) -> 4")));
    course.submit("main.py", USES_KIT).write("wheels/.keep", "");
    let json = run(&course, &["mine", "--format", "json"]);
    assert_eq!(failures(&json.result()), owned(&[("R", "ungraded")]));
    json.says(&["Tiny-Kit==1.0 could not be installed", "No matching distribution"]);
    for student in 0..12 {
        course.write(&format!("class/s{student}/main.py"), &format!("{USES_KIT}N = {student}"));
    }
    let class = run(&course, &["class", "class", "--out", "out"]);
    assert_eq!(class.says(&["12 students: ungraded"]).text.matches("could not be installed").count(), 1);
    add_wheel(&course, "tiny_kit", "", &[("kit.py", "import forgotten")]);
    run(&course, &["mine"]).exits(2).says(&["but not imported", "No module named 'forgotten'"]);
}

#[test]
fn a_wrong_entry_is_an_error_at_its_line() {
    let show = |top: &str| Course::new(&format!("{top}\n{}", one_rule("f(2) -> 4"))).run(&["show", "p"]);
    for entry in ["--pre", "-r x", "./kit", "kit.whl", "kit @ file:///kit", "a b", "kit=1", "kit==", "kit[", "", "a;b"]
    {
        show(&format!("packages:\n  - fine\n  - '{entry}'")).exits(2).says(&["problem.yaml:3", "not a package's name"]);
    }
    show("packages: [kit, Kit==1]").exits(2).says(&["listed twice"]);
    show("languages: [javascript]\npackages: [kit]").exits(2).says(&["problem.yaml:2", "only python can"]);
    show("packages: ['a.b_c[x, y] >= 1.2, < 2']").exits(0).says(&["a.b_c[x,y]>=1.2,<2"]);
}

const SCIENCE: &str = "packages: [numpy, pandas, matplotlib]\nsetup: import numpy as np, pandas as pd\n";
const SAME: &str = "def same(x): return x\n";

#[test]
#[ignore = "fetches numpy, pandas and matplotlib"]
fn arrays_and_tables_are_compared_by_their_cells() {
    let steps = r#"same(np.array([0.1, nan], dtype="float32")) -> array([0.1, nan])
same(array([1, 2]) > 1) -> array([False, True])
same(np.array(["2020-01-02", "NaT"], dtype="datetime64[D]")) -> array([date(2020, 1, 2), nan])
same(pd.Series(pd.to_datetime(["2020-01-02", None]))) -> Series([datetime(2020, 1, 2), None])
same(pd.Series(["a", None], dtype=object)) -> Series(["a", nan])
same(pd.Series([0.1, None], dtype="float32")) -> Series([0.1, None])
same(pd.Series([1, None], dtype="Int64")) -> Series([1, None])
same(pd.Series(["a", "b", "a"], dtype="category").unique()) -> array(["a", "b"])
same(pd.cut(pd.Series([1, 5]), [0, 2, 9])) -> Series(["(0, 2]", "(2, 9]"])
same(pd.Series(pd.to_datetime(["2020-01-02"])).dt.to_period("M")) -> Series(["2020-01"])
same(DataFrame({"a": [1]}).dtypes) -> Series({"a": "int64"})
same(Series({("a", 1): 1, ("b", 2): 4})).index.nlevels -> 2
t = DataFrame({"k": ["a", "b", "a"], "j": [1, 1, 2], "v": [1, 2, 4]})
same(t.groupby(["k", "j"]).v.sum()) -> Series({("a", 1): 1, ("a", 2): 4, ("b", 1): 2})
same(t[["v"]] / 3) -> approx(DataFrame({"v": [0.3, 0.7, 1.3]}), 0.1)
same(t.pivot_table(index="k", columns="j", values="v")) -> reference
same(t.groupby("k").agg({"v": ["min", "max"]})) -> reference"#;
    let course = Course::new(&format!("{SCIENCE}{}", one_rule(steps)));
    course.write("problems/p/reference/main.py", SAME).expect_python(SAME, &[]);
    course.run(&["export", "handout", "handout"]).exits(0);
    for (step, sentence) in [
        ("same(array([1, 2])) -> array([[1, 2]])", "The shape should be (1, 2), and is (2,)."),
        (r#"same(Series({"a": 1})) -> Series({"a": 2})"#, r#"The value for "a" should be 2, and is 1."#),
        (r#"same(Series({"b": 1, "a": 2})) -> Series({"a": 2, "b": 1})"#, "The index label of row 0"),
        (r#"same(DataFrame({"v": [1, 2]})) -> DataFrame({"v": [1, 3]})"#, r#"row 1, counting from 0, column "v""#),
    ] {
        course.write("problems/p/problem.yaml", &format!("{SCIENCE}{}", one_rule(step)));
        course.grade().exits(1).says(&[sentence]);
    }
}

#[test]
#[ignore = "fetches numpy, pandas and matplotlib"]
fn each_case_has_the_seed_and_no_figures_or_options() {
    let case = "
        import matplotlib.pyplot as plt
        (plt.get_fignums(), pd.get_option('display.max_rows')) -> ([], 60)
        roll() -> reference
        draw()
        plt.gca().get_title() -> 'Sales'
        plt.gca().lines[0].get_ydata() -> array([3, 4])";
    let course = Course::new(&format!(
        "{SCIENCE}limits: {{memory_mb: 64}}\nrules:\n  - name: R\n    cases:\n      a: |{case}\n      b: |{case}\n  \
         - {{name: Twice, twice: true, cases: {{c: roll() -> reference}}}}"
    ));
    let source = "
        import matplotlib.pyplot as plt, numpy as np, pandas as pd
        def roll(): return np.random.rand(), np.random.default_rng().random()
        def draw():
            pd.set_option('display.max_rows', 3)
            np.ones((300, 300)) @ np.ones((300, 300))
            plt.plot([1, 2], [3, 4]); plt.title('Sales'); plt.savefig('sales.png'); plt.show()
    ";
    course.write("problems/p/reference/main.py", source).expect_python(source, &[]);
}

#[test]
#[ignore = "fetches numpy, pandas and matplotlib"]
fn nothing_that_a_case_does_to_numpy_or_pandas_reaches_the_next() {
    let cases = "{leaves: 'leave() -> None', looks: 'look() -> reference'}";
    let course = Course::new(&format!("{SCIENCE}rules: [{{name: R, cases: {cases}}}]"));
    for (leave, look) in [
        ("pd.options.display.max_rows = 3", "len(str(pd.Series(range(20))))"),
        ("np.seterr(all='raise')", "str(np.ones(1) / 0)"),
        ("np.set_printoptions(precision=1)", "str(np.ones(1) / 3)"),
        ("np.random.rand()", "np.random.rand()"),
        ("np.pi = 3", "np.pi"),
        ("pd.Series.sum = lambda _: 0", "pd.Series([1]).sum()"),
        ("pd.DataFrame({'a': [1]}).to_csv('words.txt')", "len(pd.read_csv('words.txt'))"),
    ] {
        let source = format!("import numpy as np, pandas as pd\ndef leave(): {leave}\ndef look(): return {look}");
        course.write("problems/p/provided/words.txt", "a\nb\nc\n");
        course.write("problems/p/reference/main.py", &source).expect_python(&source, &[]);
    }
}

#[test]
#[ignore = "needs root and /usr/bin/python3, and fetches matplotlib"]
fn a_separate_user_has_the_list_of_fonts_too() {
    let course =
        Course::new("packages: [matplotlib]\nrules: [{name: R, cases: {c: {stdout: matplotlib, stderr: ''}}}]");
    let source = "
        import os, matplotlib, matplotlib.pyplot as plt
        plt.title('Sales'); plt.savefig('sales.png')
        print(os.path.basename(matplotlib.get_cachedir()))
    ";
    let cache = open_folder();
    let mut command = course.submit("main.py", source).command(&["mine"]);
    set_mode(&course.path(""), 0o700);
    Run::of(&mut without_landlock(command.env("GRADE_CACHE", cache.path()))).exits(0);
}

#[test]
#[ignore = "fetches numpy, pandas and matplotlib"]
fn a_students_own_tests_have_the_packages() {
    let course = Course::new(
        "packages: [numpy, pandas, matplotlib]\nlimits: {time_ms: 500, memory_mb: 64}\ninterface: def centre(t)\n\
         rules: [{name: C, catches: [median.py]}]",
    );
    let right = "import numpy as np\ndef centre(t): return t - np.mean(t)\n";
    let tests = "
        import matplotlib.pyplot as plt, numpy as np, pandas as pd, pytest
        from main import centre
        @pytest.mark.parametrize('kind', [np.array, pd.Series])
        def test_values(kind):
            np.testing.assert_allclose(centre(kind([0, 0, 3])), [-1, -1, 2])
            assert np.asarray(centre(kind([1.0]))) == pytest.approx(np.zeros(1))
        def test_table():
            pd.testing.assert_series_equal(centre(pd.Series([1, 3])), pd.Series([-1.0, 1.0]))
            plt.plot(centre(np.ones(2)))
    ";
    course.write("problems/p/reference/main.py", right).write("problems/p/reference/test_main.py", tests);
    course.write("problems/p/wrong/median.py", &right.replace("mean", "median"));
    course.run(&["check"]).exits(0);
    course.submit("test_main.py", tests).expect(&[]);
    course.submit("test_main.ipynb", &notebook(&[&textwrap::dedent(tests)])).expect(&[]);
    course.submit("test_main.py", &tests.replace("0, 0, 3", "0, 0, 4")).grade().says(&["`test_values` fails"]);
    course.submit("test_main.py", "import main, scipy").grade().exits(1).says(&["No module named 'scipy'", "pandas"]);
}
