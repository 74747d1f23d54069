//! Jupyter notebooks, as submissions and as a problem's own solutions.

use serde_json::{Value, json};

use crate::course::{Course, Run, one_rule, zipped};

const TRIPLE: &str = "def f(n):\n    return 3 * n";

/// A markdown cell comes first, so these are cells 2, 3 and so on.
fn document(cells: &[&str]) -> Value {
    let code = |text: &&str| {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        json!({"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": null, "source": lines})
    };
    let mut all = vec![json!({"cell_type": "markdown", "metadata": {}, "source": "# Don't run this"})];
    all.extend(cells.iter().map(code));
    json!({"cells": all, "metadata": {"kernelspec": {"name": "python3"}}, "nbformat": 4, "nbformat_minor": 5})
}

pub fn notebook(cells: &[&str]) -> String {
    document(cells).to_string()
}

fn tripling() -> Course {
    Course::new(&one_rule("f(2) -> 6"))
}

#[test]
fn what_runs_in_jupyter_runs_here() {
    let cells = [
        "%matplotlib inline\r\n!pip install it's\r\nfrom google.colab import drive\r\nimport math, otter\r\n",
        "drive.mount('/content')\ngrader = otter.Notebook()\ngrader.check('q1')\nmath.floor?",
        "from IPython.display import display, HTML\ndisplay(HTML('<b>'), 1)\nget_ipython().system('ls')",
        "%%bash\nexit 1",
        "%%time\nfiles = !ls\nfor name in 'ab':\n    %cd x\n%time a = (7 % 6)\nb = (7\n% 6\n!= 0)",
        "from __future__ import annotations",
        "import asyncio\nc: Later = await asyncio.sleep(0, 1)\ntext = '''\n%a\n!b'''",
        "try:\n    import google.colab\n    a = 100\nexcept ImportError:\n    pass",
        "  def f(n):\n      assert text == '\\n%a\\n!b'\n      return math.floor(a + b + c) * n",
        "if __name__ == '__main__':\n    f = None",
    ];
    let mut saved = document(&cells);
    saved["cells"][0] = json!({"source": "1 / 0", "cell_type": "raw"});
    saved["cells"][6]["source"] = json!(cells[5]);
    let course = tripling();
    course.write("mine/p/Copy of lab01 (2).ipynb", &format!("\u{feff}{saved:#}").replace('\n', "\r\n"));
    course.write("mine/p/.ipynb_checkpoints/main.ipynb", "{");
    course.grade().exits(0).omits(&["failed"]);
}

#[test]
fn a_cell_that_fails_stops_only_itself_and_is_told() {
    let course = tripling();
    course
        .submit("main.ipynb", &notebook(&["x = 1\nnope", "x = (\n", "input()", "exit()", TRIPLE]))
        .grade()
        .exits(0)
        .says(&[
            "Cell 2 failed at line 2, `nope`, with NameError",
            "Cell 3 failed at line 1, `x = (`, with SyntaxError",
            "Cell 4 failed at line 1, `input()`, with EOFError",
            "Cell 5 failed at line 1, `exit()`, with SystemExit",
        ]);
    course.submit("main.ipynb", &notebook(&["x = 1", "def f(n):\nreturn 3", "print(f(1))"])).expect(&[("R", "error")]);
    course.grade().says(&["main.ipynb does not define `f`", "`f` should come from cell 3, which failed at line 2"]);
    course.grade().says(&["on line 1"]);
    course.submit("main.ipynb", &notebook(&["with open('k') as file:\n    k = 3", "def f(n):\n    return k * n"]));
    course.grade().exits(1).says(&["`k` should come from cell 2", "FileNotFoundError"]);
}

#[test]
fn every_report_gives_the_cell_and_its_line() {
    let course = tripling();
    course.submit("lab.ipynb", &notebook(&["%pwd\nx = 1", "def f(n):\n    return n / 0"]));
    for format in ["text", "junit", "github", "gradescope"] {
        course.run(&["mine", "--format", format]).says(&["lab.ipynb, cell 3, line 2, in f"]);
    }
    course.run(&["mine", "--format", "github"]).says(&["file=mine/p/lab.ipynb,line=1,"]);
    let frame = &course.json().result()["rules"][0]["failures"][0]["trace"][0];
    assert_eq!((&frame["file"], &frame["cell"], &frame["line"]), (&json!("lab.ipynb"), &json!(3), &json!(2)));
    course
        .write("class/s1.ipynb", &course.read("mine/p/lab.ipynb"))
        .run(&["class", "class", "--out", "out", "--shard", "1/1"])
        .exits(0);
    course.run(&["merge", "out/results.json", "--out", "merged"]).exits(0);
    let page = course.read("merged/report.html");
    assert!(page.contains(r#""at":["s1.ipynb, cell 3",2]"#));
    assert!(page.contains(r#"{"path":"s1.ipynb, cell 3","text":"def f(n):"#));
}

#[test]
fn every_kind_of_finding_gives_the_cell() {
    let course = Course::new(
        r#"
        interface: |
          def f(n: int) -> int: ...
          def spin() -> None: ...
        rules:
          - {name: Forbids, forbids: [sorted]}
          - {name: Declares, declares: [f]}
          - {name: Twice, twice: true, cases: {c: "f(1) -> 1"}}
          - {name: Ends, limits: {time_ms: 200}, cases: {c: "spin() -> None"}}
        "#,
    );
    let f = "\ndef f(n):\n    seen.append(n)\n    return len(sorted(seen))";
    course
        .submit("main.ipynb", &notebook(&["not python(", "x = 1\nseen = []", f, "def spin():\n    while True: pass"]));
    course.grade().exits(1).says(&[
        "main.ipynb, cell 4, line 4",
        "main.ipynb, cell 4, line 2",
        "seen (main.ipynb, cell 3, line 2)",
        "main.ipynb, cell 5, line 2, in spin",
    ]);
}

#[test]
fn mypy_and_pytest_see_plain_source() {
    let course = Course::new(
        "rules:\n  - {name: Types, mypy: {snippet: 'f(1)', strict: true}}\n  - {name: Tests, pytest: test_f.py}",
    );
    course.write("problems/p/test_f.py", "from main import f\n\ndef test_f():\n    assert f(2) == 6\n");
    let typed = "def f(n: int) -> int:\n    return 3 * n";
    let waits = "import asyncio, otter\nawait asyncio.sleep(0)\ndisplay(1)";
    course.submit("lab.ipynb", &notebook(&[waits, "1 / 0", "x = (", typed])).expect(&[]);
    course.submit("lab.ipynb", &notebook(&["x = 1", typed, typed]));
    course.grade().exits(1).says(&["already defined in cell 3, line 1", "lab.ipynb, cell 4, line 1"]);
    course.submit("lab.ipynb", &notebook(&[&format!("1 / 0\n{typed}")]));
    course.grade().exits(1).says(&["`f` should come from cell 2"]);
}

#[test]
fn a_notebook_is_a_whole_program() {
    let course = Course::new("rules:\n  - name: R\n    cases:\n      c: {stdin: '2', stdout: '6', exit: 3}");
    let main = "if __name__ == '__main__':\n    display(3 * n)\n    exit(3)";
    course.submit("main.ipynb", &notebook(&["import absent", "n = int(input())", main, "print('on')"])).expect(&[]);
    course.submit("main.ipynb", &notebook(&["n = int(input()) / 0", "print(0)\nexit(3)", "x = ("]));
    course.grade().exits(1).says(&["Cell 2 failed at line 1", "ZeroDivisionError", "Cell 4 failed at line 1"]);
}

#[test]
fn outputs_do_not_count_as_source_wherever_the_notebook_lies() {
    let mut large = document(&[TRIPLE]);
    large["cells"][1]["outputs"] = json!([{"data": {"image/png": "A".repeat(5 << 20)}}]);
    let large = large.to_string();
    let mut tar = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(large.len() as u64);
    tar.append_data(&mut header, "lab.ipynb", large.as_bytes()).unwrap();
    let download = zipped(&[
        ("ada_11_101_Copy of lab01 (2).ipynb", large.as_bytes()),
        ("bo_12_102_work.zip", &zipped(&[("lab.ipynb", notebook(&[TRIPLE]).as_bytes())])),
        ("cy_13_103_work.tar", &tar.into_inner().unwrap()),
    ]);
    let course = tripling();
    course.write_bytes("download.zip", &download).run(&["class", "download.zip", "--out", "out"]).exits(0);
    let stored: Value = serde_json::from_str(&course.read("out/results.json")).unwrap();
    let statuses: Vec<&Value> = stored["results"].as_array().unwrap().iter().map(|each| &each["status"]).collect();
    assert_eq!(statuses, ["passed"; 3]);
    course.submit("main.ipynb", &notebook(&[&"#".repeat(5 << 20)])).grade().says(&["the limit is 4 MB of code"]);
}

#[test]
fn a_file_that_is_no_python_notebook_is_told_why() {
    let mut in_r = document(&["f <- function(n) 3 * n"]);
    in_r["metadata"] = json!({"kernelspec": {"name": "ir", "language": "R"}});
    let course = tripling();
    for (text, why) in [
        (&*in_r.to_string(), "main.ipynb is a notebook in R"),
        (&notebook(&[TRIPLE])[..90], "it is cut short"),
        ("{\n<<<<<<< HEAD", "its JSON is broken (key must be a string at line 2"),
        (r#"{"nbformat": 3, "worksheets": []}"#, "it has no `cells`"),
        ("", "it is empty"),
    ] {
        course.submit("main.ipynb", text).grade().says(&[why]);
    }
}

#[test]
fn the_entry_is_chosen_by_name_and_by_what_imports_what() {
    let course = tripling();
    course.submit("main.py", TRIPLE).write("mine/p/main.ipynb", "{");
    course.grade().exits(0).says(&["main.py was graded, not main.ipynb"]);
    course.submit("draft.py", "").write("mine/p/Copy of main (1).ipynb", &notebook(&[TRIPLE])).expect(&[]);
    course.submit("tools.py", TRIPLE).write("mine/p/lab.ipynb", &notebook(&["from tools import f"]));
    assert_eq!(course.expect(&[]).json().result()["file"], "mine/p/lab.ipynb");
    course.run(&["mine/p/lab.ipynb"]).exits(0);
    course.write("mine/p/other.ipynb", &notebook(&[])).grade().says(&["lab.ipynb", "other.ipynb", "keep one"]);
}

#[test]
fn a_problem_may_be_made_of_notebooks() {
    let course = Course::new(
        "rules:\n  - {name: R, cases: {c: 'sum(2) -> 6'}}\n  - {name: Own, forbids: [eval]}\nwrong: {adds.ipynb: [R]}",
    );
    let starter = notebook(&["%pwd", "def sum(n):\n    return 0"]);
    course
        .write("problems/p/reference/lab.ipynb", &notebook(&["def sum(n):\n    return 3 * n if n < 9 else 0"]))
        .write("problems/p/starter/lab.ipynb", &starter)
        .write("problems/p/accepted/adds.ipynb", &notebook(&["def sum(n):\n    return n + n + n"]))
        .write("problems/p/wrong/adds.ipynb", &notebook(&["def sum(n):\n    return n + 3"]));
    course.run(&["check", "--mutate"]).exits(0).says(&["accepted/adds.ipynb", "lab.ipynb, cell 2, line 2"]);
    course.run(&["export", "handout", "handout"]).exits(0);
    let in_handout = |args: &[&str]| Run::of(course.command(args).current_dir(course.path("handout")));
    in_handout(&["start", "p", "work"]).exits(0).says(&["Wrote work/p/lab.ipynb"]);
    assert_eq!(course.read("handout/work/p/lab.ipynb"), starter);
    in_handout(&["work"]).exits(1).says(&["`lab.ipynb` is still the starter"]);
}

#[test]
fn a_magic_that_was_left_out_is_named_as_the_cause() {
    let course = tripling();
    let writes = format!("%%writefile helper.py\n{TRIPLE}");
    let hand_it_in = "The `%%writefile` in cell 2 is not run when grading. Hand in helper.py itself";
    for (cells, said) in [
        ([&writes, "import helper\ndef f(n): return helper.f(n)"], hand_it_in),
        ([&writes, "def f(n):\n    import helper\n    return helper.f(n)"], hand_it_in),
        ([&writes, "%run helper.py"], "Cell 2 has `f`, but a `%%writefile` cell is not run when grading"),
        (["%%writefile -a k.txt\n3", "def f(n): return n * int(open('k.txt').read())"], "Hand in k.txt itself"),
        (["%run -i helper.py", "def f(n): return g(n)"], "If `g` is in helper.py, hand that in too"),
        (["%run first.ipynb", ""], "copy its code into this notebook"),
    ] {
        course.submit("main.ipynb", &notebook(&cells)).grade().exits(1).says(&[said]);
    }
    course.submit("main.ipynb", &notebook(&["%run helper.py"])).write("mine/p/helper.py", TRIPLE);
    course.grade().exits(1).says(&["`%run` in cell 2 is left out", "Write `from helper import f` in its place"]);
    course.write("mine/p/helper.py", "").grade().exits(1).omits(&["%run"]);
    course.submit("main.ipynb", &notebook(&[&writes, "from helper import f"])).write("mine/p/helper.py", TRIPLE);
    course.expect(&[]);
}
