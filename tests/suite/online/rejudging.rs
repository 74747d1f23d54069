//! Rejudging from `/staff/judge`, and the list of whose grade changed.

use serde_json::json;

use super::served::{Answer, Client, PROBLEM, RIGHT, SQUARE, Served, account};
use crate::course::{Course, eventually};

/// Gives the address of its page.
fn rejudge(staff: &Client, scope: &str) -> String {
    staff.fill_in("/staff/judge", &[("problem", "p"), ("scope", scope)]).is(303).header("Location").to_owned()
}

fn finished(staff: &Client, page: &str) -> Answer {
    eventually("the rejudge", || Some(staff.get(page)).filter(|answer| answer.is(200).text.contains("Done:")))
}

/// The table's rows, without their markup.
fn changes(page: &Answer) -> Vec<String> {
    let tags = regex::Regex::new(r"(\s|<[^>]*>)+").unwrap();
    let rows = page.text.split("<th scope=\"row\">").skip(1).map(|row| row.split("</tr>").next().unwrap());
    rows.map(|row| tags.replace_all(row, " ").trim().to_owned()).collect()
}

fn ask_for_squares(course: &Course) {
    course.write("problems/p/problem.yaml", &PROBLEM.replace("197530", "9754525225"));
}

#[test]
fn a_rejudge_is_blamed_only_for_what_it_changed() {
    let course = Course::new(PROBLEM);
    let [one, two, three, four, staff] = ["s1", "s2", "s3", "s4", "t1 --staff"].map(|login| account(&course, login));
    let served = Served::start(&course, &[]);
    served.client(&one).judged(SQUARE);
    served.client(&two).judged(RIGHT);
    served.client(&three).judged("def f(n): return 4");
    served.client(&four).judged("def f(n): return 4");
    drop(served);

    let served = Served::start(&course, &["--jobs", "0"]);
    ask_for_squares(&course);
    served.client(&three).hand_in(SQUARE);
    let page = rejudge(&served.client(&staff), "all");
    served.client(&staff).get(&page).says("0 of 5 judged").says("asked for by t1");
    served.client(&staff).fill_in("/staff/judge", &[("problem", "p"), ("scope", "ungraded")]).is(409);
    served.client(&two).hand_in(SQUARE);
    course.query(
        "INSERT INTO marks (user_id, problem, rule, submission_id, points, comment, marked_at)
         VALUES (4, 'p', 'H', 4, 5, '', 0) RETURNING user_id",
    );
    drop(served);

    course.write("course.yaml", "assignments: {lab: {problems: [p], due: '2020-01-01T00:00:00Z'}}");
    let served = Served::start(&course, &[]);
    let staff = served.client(&staff);
    let expected = ["s1 1/10 10/10", "s2 10/10 1/10 Lower"];
    assert_eq!(changes(finished(&staff, &page).says("2 grades changed")), expected);
    assert_eq!(course.query("SELECT COUNT(*) FROM grade_changes WHERE subject = 'p' AND staff_id = 5"), 1);

    course.write("problems/p/problem.yaml", PROBLEM);
    finished(&staff, &rejudge(&staff, "all"));
    assert_eq!(changes(&staff.get(&page)), expected);
}

#[test]
fn staff_alone_see_earlier_results_and_an_unread_rejudge_keeps_its_list() {
    let course = Course::new(PROBLEM);
    let (student, staff) = (account(&course, "s1"), account(&course, "t1 --staff"));
    let served = Served::start(&course, &[]);
    let (student, staff) = (served.client(&student), served.client(&staff));
    student.judged(SQUARE);
    assert!(!staff.get("/submissions/1").text.contains("Earlier results"));
    ask_for_squares(&course);
    staff.post("/api/v1/problems/p/rejudge", &json!({})).is(202);
    eventually("the new grade", || (staff.grade_of("s1")["score"] == 10).then_some(()));
    staff.get("/submissions/1").says("Earlier results").says("1/10").says("197530");
    assert!(!student.get("/submissions/1").is(200).text.contains("Earlier results"));

    course.write("problems/p/problem.yaml", PROBLEM);
    assert_eq!(changes(&finished(&staff, &rejudge(&staff, "all"))), ["s1 10/10 1/10 Lower"]);
    assert_eq!(changes(&staff.get("/staff/judge/rejudges/1")), ["s1 1/10 10/10"]);
}

#[test]
fn what_is_ungraded_is_listed_with_its_reason_and_judged_again_alone() {
    let course = Course::new(PROBLEM);
    let [one, two, staff] = ["s1", "s2", "t1 --staff"].map(|login| account(&course, login));
    Served::start(&course, &[]).client(&one).judged(RIGHT);
    let id = Served::start(&course, &["--jobs", "0"]).client(&two).hand_in(RIGHT);
    let other_language = format!("languages: [javascript]\ninterface: 'def f(n: int) -> int'{PROBLEM}");
    course.write("problems/p/problem.yaml", &other_language);
    let served = Served::start(&course, &[]);
    let staff = served.client(&staff);
    assert_eq!(staff.result(id)["status"], "ungraded");
    staff.get("/staff/judge").says("1 ungraded submission").says("by s2").says("this problem takes");
    staff.get("/metrics").says("grade_submissions_ungraded{problem=\"p\"} 1\n");

    course.write("problems/p/problem.yaml", PROBLEM);
    let page = finished(&staff, &rejudge(&staff, "ungraded"));
    assert_eq!(changes(page.says("1 submission judged again")), ["s2 No grade 10/10"]);
    staff.get("/staff/judge").says("Nothing is ungraded");
}
