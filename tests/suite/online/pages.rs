//! The pages, as the server sends them. `tests/browser/` drives their scripts.

use serde_json::json;

use super::served::{Answer, Client, PROBLEM, RIGHT, SQUARE, Served, account};
use crate::course::{Course, eventually};

const MARKUP: &str = "</script><img src=x onerror=alert(1)>";

/// With a student, and one of the staff.
fn serve(course: &Course, options: &[&str]) -> (Served, Client, Client) {
    let (student, staff) = (account(course, "s1"), account(course, "t1 --staff"));
    let served = Served::start(course, options);
    let (student, staff) = (served.client(&student), served.client(&staff));
    (served, student, staff)
}

#[track_caller]
fn omits(answer: &Answer, phrases: &[&str]) {
    for phrase in phrases {
        assert!(!answer.is(200).text.contains(phrase), "{phrase:?} is in:\n{}", answer.text);
    }
}

#[test]
fn what_authors_and_students_write_stays_text() {
    let course = Course::new(&format!("title: {MARKUP}\ntopics: ['{MARKUP}']\n{PROBLEM}"));
    let statement = format!(
        "{MARKUP}\n\nSee {MARKUP}, [a](javascript:alert(1)), [b](<java\tscript:alert(1)>), <vbscript:x>, <sup id=x>\n\
         ![c](https://elsewhere.example/c.png) ![d](//elsewhere.example/d.png) ![\"$\\text{{\"onload=\"}}$](e.png)\n\n\
         $\\text{{{MARKUP}}}$ $\\operatorname{{<img src=x>}}$ $\\nonsense{{{MARKUP}}}$\n\n\
         <!-- the answer is\n\nzebra -->\n\n```\"><img src=x>\n{MARKUP}\n```\n"
    );
    course.write("problems/p/statement.md", &statement);
    let (_served, student, _) = serve(&course, &[]);
    let source = format!("def f(n): raise ValueError('{MARKUP}')\n");
    let files = json!({"main.py": source, "<img src=x>.txt": ""});
    student.put("/api/v1/problems/p/drafts/python", &json!({"revision": 0, "files": files})).is(200);
    let id = student.hand_in(&source);
    student.result(id);

    let search = "/?search=%22%3E%3Cimg%20src=x%3E";
    for path in ["/", search, "/problems/p", "/submissions", &format!("/submissions/{id}")] {
        let page = student.get(path);
        omits(&page, &["<img src=x", "href=\"java", "href=\"vb", "src=\"http", "src=\"//", "<sup id", "zebra"]);
        omits(&page, &["\"onload"]);
        assert!(!page.header("content-security-policy").contains("unsafe"));
    }
}

#[test]
fn a_statement_has_tables_and_mathematics_but_prices_stay_text() {
    let course = Course::new(&format!("title: Doubling\n{PROBLEM}"));
    let statement = format!(
        "# Doubling\n\n### Costs\n\n$5 and $6, or $7-$8. Find $x^2 < n$ in 10<sup>9</sup>.\n\n\
         | a |\n|--:|\n| 1 |\n\n$$\\begin{{cases}} 1 & x \\end{{cases}}$$\n\n${}x$ $\\frac{{1$",
        "\\sqrt".repeat(790) + " "
    );
    course.write("problems/p/statement.md", &statement);
    let (_served, student, _) = serve(&course, &[]);
    let page = student.get("/problems/p");
    page.says("<h2>Costs</h2>").says("$5 and $6, or $7-$8.").says("<msup><mi>x</mi><mn>2</mn></msup>");
    page.says("10<sup>9</sup>").says("<td class=\"number\">1</td>");
    omits(&page, &["<h2>Doubling", " style="]);
}

#[test]
fn only_the_images_that_a_statement_shows_are_served() {
    let course = Course::new(PROBLEM);
    let statement = "![](./art/a%20b.svg) ![](problem.yaml) ![](../outside.svg) [a link](answer.svg) ![](gone.png)";
    course.write("problems/p/statement.md", statement);
    for path in ["p/art/a b.svg", "p/answer.svg", "outside.svg"] {
        course.write(&format!("problems/{path}"), "<svg/>");
    }
    let (served, student, _) = serve(&course, &[]);
    student.get("/problems/p").says("src=\"/problems/p/images/art/a%20b.svg?version=");
    let image = student.get("/problems/p/images/art/a%20b.svg");
    assert_eq!((&*image.text, image.header("content-type")), ("<svg/>", "image/svg+xml"));
    assert!(image.header("content-security-policy").starts_with("sandbox; default-src 'none';"));
    for path in ["problem.yaml", "answer.svg", "..%2Foutside.svg", "art/..%2Fanswer.svg", "gone.png"] {
        student.get(&format!("/problems/p/images/{path}")).is(404);
    }
    served.stranger().get("/problems/p/images/art/a%20b.svg").is(303);
}

#[test]
fn only_the_attachments_that_a_statement_links_to_are_downloads() {
    let course = Course::new(PROBLEM);
    let statement = "[a](./attachments/a%20b.html) ![](images/c.pdf) [d](problem.yaml) [e](attachments/../problem.yaml)\n\
        [f](attachments/gone.py) <!-- [g](attachments/draft.py) -->";
    course.write("problems/p/statement.md", statement);
    for path in ["attachments/a b.html", "attachments/draft.py", "images/c.pdf"] {
        course.write(&format!("problems/p/{path}"), MARKUP);
    }
    let (served, student, _) = serve(&course, &[]);
    let get = |path: &str| student.get(&format!("/problems/p/downloads/{path}"));
    for path in ["attachments/a%20b.html", "images/c.pdf"] {
        student.get("/problems/p").says(&format!("href=\"/problems/p/downloads/{path}?version="));
        let file = get(path);
        assert_eq!((&*file.text, file.header("content-type")), (MARKUP, "application/octet-stream"));
    }
    assert_eq!(get("attachments/a%20b.html").header("content-disposition"), "attachment; filename*=UTF-8''a%20b.html");
    for path in ["problem.yaml", "attachments/..%2Fproblem.yaml", "attachments/gone.py", "attachments/draft.py"] {
        get(path).is(404);
    }
    served.stranger().get("/problems/p/downloads/images/c.pdf").is(303);
}

#[test]
fn a_hidden_case_and_a_broken_file_are_shown_to_staff_alone() {
    let course = Course::new(PROBLEM);
    let (served, student, staff) = serve(&course, &[]);
    let id = student.hand_in(SQUARE);
    student.result(id);
    let other = served.client(&account(&course, "s2"));
    for path in [format!("/submissions/{id}"), format!("/submissions/{id}/result")] {
        omits(student.get(&path).says("hidden, wrong answer"), &["98765", "zebra", "Judged by version"]);
        staff.get(&path).says("98765");
        other.get(&path).is(404);
    }
    staff.get(&format!("/submissions/{id}")).says("Judged by version").says("by s1");

    course.write("problems/p/problem.yaml", &PROBLEM.replace("f(98765)", "f(98765"));
    eventually("the mistake", || staff.get("/").text.contains("has a mistake").then_some(()));
    for path in ["/", "/problems/p"] {
        staff.get(path).says("98765");
        omits(&student.get(path), &["98765", "zebra", "mistake"]);
    }
}

#[test]
fn a_compilers_complaint_is_tied_to_its_line() {
    let course = Course::new(&format!("languages: [rust]\ninterface: 'def f(n: int) -> int'\n{PROBLEM}"));
    let (_served, student, _) = serve(&course, &[]);
    let files = json!({"main.rs": "pub fn f(n: i64) -> i64 {\n    m\n}\n"});
    let id = student.post("/api/v1/runs", &json!({"problem": "p", "files": files})).id();
    let result = student.get(&format!("/submissions/{id}/result?wait=60"));
    result.says(r#"class="frame" data-file="main.rs" data-line="2""#);
    result.says(r#"hidden data-file="main.rs" data-line="2">error[E0425]"#);
}

#[test]
fn the_catalogue_filters_and_shows_progress() {
    let course = Course::new(&format!("title: Doubling\ndifficulty: easy\ntopics: [sums]\n{PROBLEM}"));
    course.write("problems/q.yaml", &format!("title: Other\n{PROBLEM}"));
    let (_served, student, _) = serve(&course, &[]);
    student.judged(SQUARE);
    for query in ["search=SUMS+doub", "difficulty=easy", "topic=sums", "progress=tried"] {
        omits(student.get(&format!("/?{query}")).says("Grade 1/10"), &["/problems/q"]);
    }
    student.judged(RIGHT);
    student.get("/").says("1 of 2 solved").says("/problems/q");
}

#[test]
fn the_history_is_paged() {
    let course = Course::new(PROBLEM);
    let (_served, student, _) = serve(&course, &[]);
    for _ in 0..51 {
        student.judged("");
    }
    omits(student.get("/submissions?problem=p").says("#51<").says("problem=p&amp;before=2\""), &["#1<"]);
    omits(student.get("/submissions?problem=p&before=2").says("#1<"), &["#2<", "Older"]);
    omits(&student.get("/submissions?problem=q"), &["#51<"]);
}

#[test]
fn a_waiting_submission_shows_its_place() {
    let course = Course::new(PROBLEM);
    let (_served, student, _) = serve(&course, &["--jobs", "0"]);
    let ids = [student.hand_in(RIGHT), student.hand_in(RIGHT)];
    student.get(&format!("/submissions/{}", ids[0])).says("Next in the queue");
    student.get(&format!("/submissions/{}/result?wait=60&seen=", ids[1])).says("Number 2 in the queue");
}

#[test]
fn a_page_that_was_opened_for_another_account_saves_nothing() {
    let course = Course::new(PROBLEM);
    let (_served, student, _) = serve(&course, &["--jobs", "0"]);
    let draft = json!({"revision": 0, "files": {"main.py": RIGHT}});
    student.with("Grade-Account", "2").put("/api/v1/problems/p/drafts/python", &draft).is(401);
    student.with("Grade-Account", "1").put("/api/v1/problems/p/drafts/python", &draft).is(200);
}
