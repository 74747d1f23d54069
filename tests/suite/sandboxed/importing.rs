//! `grade import kattis`.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use zip::write::SimpleFileOptions;

use crate::course::{Course, Run, zipped};

const DOUBLING: &str = "print(2 * int(input()))\n";
const VALIDATOR: &str = r#"
    import sys
    n = int(open(sys.argv[1]).read())
    if sys.stdin.read().split() == [str(2 * n)]:
        sys.exit(42)
    open(sys.argv[3] + "judgemessage.txt", "w").write(f"not twice {n}")
    sys.exit(43)
"#;

/// A package in `twice/`, with a sample and no secret case yet.
fn bare(metadata: &str) -> Course {
    let course = Course::empty();
    course.write("twice/problem.yaml", metadata).write("twice/submissions/accepted/sol.py", DOUBLING);
    add_case(&course, "sample/1", 4);
    course
}

fn package(metadata: &str) -> Course {
    let course = bare(metadata);
    add_case(&course, "secret/1", 98765);
    course
}

fn add_case(course: &Course, name: &str, n: i64) {
    course.write(&format!("twice/data/{name}.in"), &format!("{n}\n"));
    course.write(&format!("twice/data/{name}.ans"), &format!("{}\n", 2 * n));
}

fn import(course: &Course) -> Run {
    course.run(&["import", "kattis", "twice"])
}

fn graded(course: &Course, source: &str, options: &[&str]) -> Run {
    course.write("work/main.py", source).run(&[&["work/main.py"], options].concat())
}

/// For a solution that fails on `n` alone.
fn score_without(course: &Course, n: i64) -> f64 {
    let source = format!("n = int(input())\nprint(0 if n == {n} else 2 * n)");
    graded(course, &source, &["--format", "json"]).result()["score"].as_f64().unwrap()
}

#[track_caller]
fn refuses(course: &Course, reason: &str) {
    import(course).exits(2).says(&[reason]);
    assert!(!course.path("problems").exists());
}

#[test]
fn a_package_becomes_a_problem_that_check_passes() {
    let course = package("author: A. Setter\nlimits: {memory: 300}\nkeywords: easy sums");
    course
        .write(
            "twice/problem_statement/problem.en.tex",
            r#"
            \problemname{Twice As Much} % a secret remark
            \newcommand{\most}[1]{10^{#1}}
            \illustration{0.3}{cat}{A \emph{cat}}
            Print $2n$ --- ``twice'' \textbf{$n$}, 100\% of G\"{o}del's.
            \section*{Input}
            \begin{itemize}
              \item One line, with \( a_1 * a_2 \le \most{9} \).
              \item No \texttt{a\_b}.
            \end{itemize}
            \begin{tabular}{|l|l|}\hline Group & Limit \\ \hline 1 & $|n| < 5$ \\ \hline\end{tabular}
            "#,
        )
        .write("twice/problem_statement/cat.png", "picture")
        .write("twice/attachments/tool.py", "pass")
        .write("twice/submissions/accepted/other.py", "sol = input()\nprint(int(sol) * 2)")
        .write("twice/submissions/accepted/old.py", "print 2 * input()\n")
        .write("twice/submissions/accepted/Sol.kt", "fun main() {}\n")
        .write("twice/submissions/accepted/needy.py", "import not_installed\n")
        .write_bytes("twice/submissions/accepted/a.out", b"\x7fELF\0")
        .write("twice/submissions/wrong_answer/sol.py", "print(8)\n")
        .write("twice/submissions/run_time_error/sol.py", "1 / 0\n")
        .write("twice/submissions/time_limit_exceeded/quick.py", DOUBLING)
        .write("twice/submissions/wrong_anwser/x.py", "print(8)\n");
    symlink("../sample/1.in", course.path("twice/data/secret/2.in")).unwrap();
    symlink("../sample/1.ans", course.path("twice/data/secret/2.ans")).unwrap();
    import(&course).exits(0).says(&[
        "3 cases in 2 rules",
        "300 MB",
        "old.py: it is in Python 2",
        "Sol.kt: it is in no language of ours",
        "a.out: it is a binary",
        "needy.py: ",
        "quick.py: it should fail, but passes",
        "is it meant to be wrong_answer?",
    ]);
    course.run(&["check"]).exits(0).says(&["reference/main.py", "accepted/", "wrong/sol"]);
    let statement = course.read("problems/twice/statement.md");
    let expected = "# Twice As Much\n\n![Figure](images/cat.png)\n\nA *cat*\n\n\
        Print $2n$ — “twice” **$n$**, 100% of Gödel's.\n\n## Input\n\n\
        - One line, with $a_1 * a_2 \\le 10^{9}$.\n- No `a_b`.\n\n\
        | Group | Limit |\n|---|---|\n| 1 | $\\|n\\| < 5$ |\n\n## Attachments\n\n- [`tool.py`](attachments/tool.py)\n";
    assert_eq!(statement, expected);
    assert!(
        ["sanitize: false", "# author: A. Setter"]
            .iter()
            .all(|it| course.read("problems/twice/problem.yaml").contains(it))
    );
    course.run(&["show", "twice"]).says(&["Example: 1", "$a_1 * a_2", "(hidden)"]).omits(&["98765"]);

    let before = course.read_all("problems");
    import(&course).exits(2).says(&["already a problem twice"]);
    assert_eq!(course.read_all("problems"), before);
}

#[test]
fn a_statement_keeps_its_meaning_and_not_its_authors_notes() {
    let course = package("name: Twice\nlimits: {time_limit: 1.5}");
    let latex = r"
        \problemname{\problemyamlname}
        \newcommand{\most}{m}
        \iffalse Only double \ifx a b \fi it. \else Shown. \fi
        \begin{comment} Half of { it is 50% \end{comment}
        With $n\le\most$, take \timelimit{} s for \enquote{\texttt{\char`\\\symbol{94}}}: Figure~\ref{b}, \autoref{c}.
        \begin{figure}\caption{One}\end{figure}
        \begin{table}\caption{Rows}\label{c}\end{table}
        \begin{figure}[h]\begin{subfigure}{1cm}\caption{Part}\end{subfigure}\caption{Two}\label{b}\end{figure}
        \begin{alignat*}{2}a &= b\label{e}\nonumber\end{alignat*}
    ";
    import(course.write("twice/problem_statement/problem.tex", latex)).exits(0).omits(&["not understood"]);
    let expected = "# Twice\n\nShown.\n\nWith $n\\le m$, take 1.5 s for “`\\^`”: Figure 2, Table 1.\n\n\
        Figure 1: One\n\nTable 1: Rows\n\nPart\n\nFigure 2: Two\n\n$$\\begin{aligned}a &= b\\end{aligned}$$\n";
    assert_eq!(course.read("problems/twice/statement.md"), expected);
}

#[test]
fn a_docstring_is_not_taken_for_python_2() {
    let course = package("validation: custom");
    let validator = format!("\n    \"\"\"\n    print what is wrong\n    \"\"\"{VALIDATOR}");
    import(course.write("twice/output_validators/v/validate.py", &validator)).exits(0);
}

#[test]
fn a_validator_goes_along_and_tells_no_secret() {
    let course = package("validation: custom");
    course.write("twice/output_validators/v/validate.py", VALIDATOR).write("twice/attachments/tool.txt", "a tool");
    import(&course).exits(0);
    graded(&course, "print(0)", &["--verbose"]).exits(1).says(&["not twice 4"]).omits(&["98765"]);
    course.write("class/s1/main.py", DOUBLING).write("class/s2/main.py", "print(8)");
    course.run(&["class", "class", "--out", "out"]).omits(&["ungraded"]);

    course.run(&["export", "handout", "handout"]).exits(0);
    let handout = course.read_all("handout");
    assert!(handout.contains("a tool") && !handout.contains("98765"));
    graded(&course, "print(0)", &["--problems", "handout/problems"]).exits(1).says(&["not twice 4"]);
    course.run(&["export", "gradescope", "g.zip"]).exits(0);
    let mut zip = zip::ZipArchive::new(fs::File::open(course.path("g.zip")).unwrap()).unwrap();
    assert!(zip.by_name("problems/twice/validator/validate.py").is_ok());
}

#[test]
fn legacy_groups_earn_their_points() {
    groups_earn_their_points("type: scoring");
    groups_earn_their_points("type: scoring\nproblem_format_version: 2023-07-draft");
}

fn groups_earn_their_points(metadata: &str) {
    let course = bare(metadata);
    course
        .write("twice/data/testdata.yaml", "grader_flags: ignore_sample")
        .write("twice/data/secret/testdata.yaml", "on_reject: continue\ngrader_flags: always_accept")
        .write("twice/data/secret/small/testdata.yaml", "accept_score: 30\ngrader_flags: min")
        .write("twice/data/secret/large/testdata.yaml", "accept_score: 35");
    for (name, n) in [("small/1", 1), ("small/2", 2), ("large/1", 10), ("large/2", 20)] {
        add_case(&course, &format!("secret/{name}"), n);
    }
    import(&course).exits(0);
    assert_eq!([4, 1, 10].map(|n| score_without(&course, n)), [100.0, 70.0, 65.0]);
}

/// With groups of 20, 30 and 50 points, which hold the cases 1, 2 and 3.
fn three_groups(root: &str, secret: &str) -> Course {
    let course = bare("type: scoring");
    course.write("twice/data/testdata.yaml", root).write("twice/data/secret/testdata.yaml", secret);
    for (n, points) in [(1, 20), (2, 30), (3, 50)] {
        let settings = format!("accept_score: {points}\ngrader_flags: min");
        add_case(
            course.write(&format!("twice/data/secret/g{n}/testdata.yaml"), &settings),
            &format!("secret/g{n}/1"),
            n,
        );
    }
    course
}

#[test]
fn a_legacy_group_earns_nothing_that_the_package_would_not_give() {
    let ignoring = "on_reject: continue\ngrader_flags: ignore_sample";
    let each_alone = "on_reject: continue\ngrader_flags: always_accept";
    // The scores for failing the sample, and each group.
    for (root, secret, scores) in [
        (ignoring, "on_reject: break\ngrader_flags: accept_if_any_accepted", [100.0, 0.0, 20.0, 50.0]),
        (ignoring, "grader_flags: sum", [100.0, 0.0, 0.0, 0.0]),
        ("on_reject: break\ngrader_flags: ignore_sample", each_alone, [0.0, 80.0, 70.0, 50.0]),
        ("", each_alone, [0.0, 81.0, 71.0, 51.0]),
        ("", "", [0.0; 4]),
    ] {
        let course = three_groups(root, secret);
        import(&course).exits(0);
        assert_eq!([4, 1, 2, 3].map(|n| score_without(&course, n)), scores, "{root} over {secret}");
    }
    refuses(&three_groups("", "on_reject: continue\ngrader_flags: accept_if_any_accepted"), "any one part of");
    refuses(&three_groups(ignoring, "on_reject: break\ngrader_flags: always_accept avg"), "up to the first");
}

#[test]
fn points_that_need_both_samples_and_secret_cases_tell_no_secret() {
    let course = package("type: scoring");
    import(&course).exits(0);
    assert_eq!([0, 4, 98765].map(|n| score_without(&course, n)), [2.0, 0.0, 0.0]);
    graded(&course, "print(8)", &["--verbose"]).exits(1).omits(&["98765"]);
}

#[test]
fn a_markdown_statement_keeps_its_footnotes_and_images() {
    let course = package("name: Twice");
    let markdown = "Echo.[^1] ![a.svg](a.svg) ![][b] ![](https://example.org/c.png)\n\n[b]: a.svg\n\n[^1]: Loud.\n";
    course.write("twice/statement/problem.md", markdown).write("twice/statement/a.svg", "<svg/>");
    import(&course).exits(0).omits(&["Left out"]);
    let statement = course.read("problems/twice/statement.md");
    for kept in [r"Echo.\[1\] ![a.svg](images/a.svg)", "[b]: images/a.svg", r"\[1\] Loud."] {
        assert!(statement.contains(kept), "{statement}");
    }
}

#[test]
fn scores_in_an_old_problem_file_count() {
    let course = package("type: scoring\ngrading: {on_reject: grade, accept_score: 25}");
    course.write("twice/data/testdata.yaml", "grader_flags: ignore_sample always_accept");
    add_case(&course, "secret/2", 2);
    import(&course).exits(0);
    assert_eq!([0, 2].map(|n| score_without(&course, n)), [50.0, 25.0]);
}

#[test]
fn a_script_that_only_starts_the_validator_is_not_needed() {
    let with_script = |command: &str| {
        let course = package("validation: custom");
        course
            .write("twice/output_validators/v/v.py", VALIDATOR)
            .write("twice/output_validators/v/build", "#!/bin/sh\ntrue\nexit 0\n")
            .write("twice/output_validators/v/run", &format!("#!/bin/sh\nHERE=$(dirname \"$0\")\n{command}\n"));
        course
    };
    import(&with_script("exec python3 \"$HERE/v.py\" \"$@\"")).exits(0);
    refuses(&with_script("python3 \"$HERE/v.py\" \"$2\" \"$1\""), "no script is run here");
}

#[test]
fn a_later_package_has_required_groups_constants_and_its_own_limit() {
    let metadata = "problem_format_version: 2025-09\ntype: scoring\nname: {en: Twice}\nlimits: {time_limit: 2.5}\nconstants: {most: 99, least: {value: 1, word: one}}";
    let course = bare(metadata);
    course
        .write("twice/statement/problem.en.md", "{{least}}, or {{least.word}}, to {{most}}. ![](a.svg)\n{{nextsample}}")
        .write("twice/statement/a.svg", "<svg/>")
        .write("twice/output_validator/validate.py", VALIDATOR)
        .write("twice/data/secret/g1/test_group.yaml", "max_score: 20")
        .write("twice/data/secret/g2/test_group.yaml", "max_score: 30\nrequire_pass: secret/g1")
        .write("twice/data/secret/g3/test_group.yaml", "max_score: 50\nscore_aggregation: sum");
    for (name, n) in [("g1/1", 1), ("g2/1", 2), ("g3/1", 10), ("g3/2", 20)] {
        add_case(&course, &format!("secret/{name}"), n);
    }
    import(&course).exits(0).says(&["2500 ms"]);
    assert_eq!([1, 2, 10].map(|n| score_without(&course, n)), [50.0, 70.0, 75.0]);
    assert_eq!(course.read("problems/twice/statement.md"), "# Twice\n\n1, or one, to 99. ![](images/a.svg)\n");
}

#[test]
fn what_cannot_be_judged_rightly_is_refused_and_leaves_nothing() {
    for (file, content, reason) in [
        ("problem.yaml", "problem_format_version: 2025-09\ntype: multi-pass", "multi-pass"),
        ("problem.yaml", "problem_format_version: 2025-09\ntype: [scoring, submit-answer]", "submit-answer"),
        ("problem.yaml", "type: scoring\nvalidation: custom score", "gives scores"),
        ("problem.yaml", "problem_format_version: 2099-01", "version 2099-01"),
        ("problem.yaml", "validation: custom", "holds none"),
        ("problem.yaml", "validator_flags: float_tolerance", "followed by a number"),
        ("problem.yaml", "limits: [", "problem.yaml: "),
        ("data/secret/testdata.yaml", "grading: custom", "custom grader"),
        ("data/testdata.yaml", "grading: custom", "data is graded by a custom grader"),
        ("data/secret/2.in", "1", "no .ans file"),
        ("data/secret/1.ans", "0", "none of the package's accepted solutions passes"),
        ("include/python3/main.py", "", "include/"),
    ] {
        refuses(package("").write(&format!("twice/{file}"), content), reason);
    }
    refuses(package("validation: custom").write("twice/output_validators/v/v.hs", "main"), "none of the languages");
    refuses(package("validation: custom").write("twice/output_validators/v/v.py", "pass"), "status 0");
    let twofold = package("validation: custom");
    refuses(twofold.write("twice/output_validators/a.py", "").write("twice/output_validators/main.py", ""), "several");
    refuses(&bare(""), "no cases in data/secret");
    refuses(bare("").write("twice/generators/generators.yaml", ""), "generators first");
}

#[test]
fn no_link_is_followed_out_of_the_package() {
    for (link, target, reason) in [
        ("2.in", "../../../private.txt", "leads out of the package"),
        ("more", "../../..", "leads out of the package"),
        ("again", ".", "in a circle"),
    ] {
        let course = package("");
        course.write("private.txt", "1\n");
        symlink(target, course.path(&format!("twice/data/secret/{link}"))).unwrap();
        refuses(&course, reason);
    }
}

#[test]
fn a_zip_is_taken_with_its_links_and_stays_in_its_place() {
    let course = Course::empty();
    let (mut zip, options) = (zip::ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    for (name, text) in
        [("data/sample/1.in", "4\n"), ("data/sample/1.ans", "8\n"), ("submissions/accepted/a.py", DOUBLING)]
    {
        zip.start_file(format!("twice/{name}"), options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.add_symlink("twice/data/secret", "sample", options).unwrap();
    course.write_bytes("download.zip", &zip.finish().unwrap().into_inner());
    course.run(&["import", "kattis", "download.zip"]).exits(0).says(&["problems/twice: 2 cases"]);

    course.write_bytes("bad.zip", &zipped(&[("../out.txt", b"")])).write("text.zip", "no zip");
    course.run(&["import", "kattis", "bad.zip"]).exits(2).says(&["outside the package"]);
    course.run(&["import", "kattis", "text.zip"]).exits(2).says(&["cannot be read as a zip"]);
}

#[test]
#[ignore = "needs g++"]
fn an_interactive_validator_in_cpp_is_built_with_its_header() {
    let course = package("validation: custom interactive");
    course
        .write("twice/data/sample/1.interaction", "<4\n>8\n")
        .write("twice/output_validators/v/validate.h", "#include <fstream>\n#include <iostream>\nconst int AC = 42;\n")
        .write(
            "twice/output_validators/v/validate.cc",
            r#"
            #include "validate.h"
            std::ofstream message;
            int main(int, char** argv) {
                long n, said;
                std::ifstream(argv[1]) >> n;
                message.open(std::string(argv[3]) + "judgemessage.txt");
                std::cout << n << std::endl;
                if (std::cin >> said && said == 2 * n) return AC;
                message << "not twice " << n;
                std::exit(43);
            }
            "#,
        )
        .write("twice/submissions/wrong_answer/a.c", "#include <stdio.h>\nint main(void) { puts(\"8\"); }\n");
    import(&course).exits(0).omits(&["Left out"]);
    course.run(&["check"]).exits(0);
    course.run(&["show", "twice"]).says(&["Sample interaction 1", "(interactive)"]);
    graded(&course, "print(0)", &[]).exits(1).says(&["not twice 4"]).omits(&["98765"]);
    graded(&course, "input(); input()", &[]).exits(1).says(&["It is waiting for input"]);
}
