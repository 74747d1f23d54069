//! `grade users import`, and its page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::served::PROBLEM;
use super::visiting::{link_in, site};
use crate::course::{Course, Run};

const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (5521)
,,,,,Manual Posting
    Points Possible,,,,,10
\"One, Zoë\",4411,00123,S1,A,7.5
\"Student, Test\",4499,,0123456789abcdef0123456789abcdef01234567,A,
";

fn import(course: &Course, roster: impl AsRef<[u8]>, options: &[&str]) -> Run {
    course.write_bytes("roster.csv", roster.as_ref()).run(&[&["users", "import", "roster.csv"], options].concat())
}

/// The login, name and address of each who got a link.
#[track_caller]
fn invited(run: &Run) -> Vec<String> {
    let mut csv = csv::Reader::from_reader(run.exits(0).out.as_bytes());
    assert_eq!(csv.headers().unwrap(), vec!["login", "name", "email", "link"]);
    csv.records().map(|row| row.unwrap().iter().take(3).collect::<Vec<_>>().join("|")).collect()
}

#[test]
fn rosters_are_read_as_people_save_them() {
    let (by_login, by_email) = ("s1|Zoë One|s1@x.example", "s1@x.example|Zoë One|s1@x.example");
    let translated = CANVAS.replace("Points Possible", "Mögliche Punkte");
    let rosters = [
        ("login,name,email\nS1,Zoë One,s1@x.example\nS1,Zoë One,s1@x.example\n", by_login),
        ("Name;Systems 101\r\n\r\nE-mail;Name;Username\r\ns1@x.example; Zoë\u{a0}One ;s1\r\n;;\r\n", by_login),
        (CANVAS, "s1|Zoë One|"),
        (translated.as_str(), "s1|Zoë One|"),
        ("First name,Surname,ID number,Institution,Email address,Course total\nZoë,One,,,s1@x.example,-\n", by_email),
        ("\u{feff}Vorname,Nachname,E-Mail-Adresse,Gruppen\nZoë,One,s1@x.example,A\n", by_email),
        ("Prénom,Nom,Adresse de courriel\nZoë,One,s1@x.example\n", by_email),
        ("Identifier,Full name,Email address,Grade\nParticipant 7,Zoë One,s1@x.example,\n", by_email),
        ("s1@x.example\n", "s1@x.example||s1@x.example"),
        ("Student ID,Name\n4411.0,=1+1\n", "4411|'=1+1|"),
    ];
    for (roster, wanted) in rosters {
        assert_eq!(invited(&import(&Course::new(PROBLEM), roster, &[])), [wanted], "{roster}");
    }
    let utf16: Vec<u8> = "\u{feff}login\tname\ns1\tZoë\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(invited(&import(&Course::new(PROBLEM), utf16, &[])), ["s1|Zoë|"]);
}

#[test]
fn a_bad_row_is_named_and_nobody_is_added() {
    let course = Course::new(PROBLEM);
    course.invite(&["t1"]);
    let rows = [
        ("s 2,Two,,", "a space"),
        (",Two,,", "login is empty"),
        ("s2,Two,nowhere,", "not an e-mail"),
        ("S1,Other,,", "line 2 also has the login"),
        ("s2,Two,S1@x.example,", "line 2 also has the e-mail"),
        ("s2,Two, Jr,s2@x.example,7", "more cells"),
        ("s2,\"Two,,\ns3,Three,,", "quote"),
        ("s2,Two,,1.23E+08", "rounded"),
        ("Total,1,,", "total"),
    ];
    for (row, why) in rows {
        for ending in ["\n", "\r\n", "\r"] {
            let roster = format!("login,name,email,id\ns1,One,s1@x.example,1\n\n{row}\n").replace('\n', ending);
            import(&course, roster, &[]).exits(2).says(&["line 4", why]);
        }
    }
    import(&course, b"login,name\ns1,Zo\xeb\n", &[]).exits(2).says(&["CSV UTF-8"]);
    import(&course, "name\nOne\n", &[]).exits(2).says(&["no column of logins"]);
    import(&course, "login,name\n", &[]).exits(2).says(&["nobody"]);
    assert_eq!(course.query("SELECT COUNT(*) FROM users"), 1);
}

#[test]
fn importing_again_adds_only_the_new_and_harms_nobody() {
    let (course, served) = site(&[]);
    let browser = served.join(&link_in(&import(&course, CANVAS, &[]).out));
    course.invite(&["t1", "--staff"]);
    let moodle = "Name,ID number,Email\nOther,00123,s1@x.example\nTwo,2,s2@x.example\nThree,3,s3@x.example\n";
    let second = import(&course, moodle, &[]);
    assert_eq!(invited(&second).len(), 2);
    assert!(invited(import(&course, moodle, &[]).says(&["Added 0 students. 3 already"])).is_empty());
    course.run(&["users", "list", "4411"]).says(&["00123", "s1@x.example", "Zoë One"]);
    course.run(&["users", "revoke", "s3@x.example"]).exits(0);
    assert_eq!(invited(&import(&course, moodle, &["--reinvite"])), ["s2@x.example|Two|s2@x.example"]);
    assert!(invited(&import(&course, "login\nt1\n", &["--reinvite"])).is_empty());
    import(&course, "login,id\ns1,999\n", &[]).says(&["00123 here, but 999"]);
    assert!(browser.is_let_in() && served.join(&link_in(&second.out)).is_let_in());
}

#[test]
fn staff_upload_a_large_roster_and_page_through_it() {
    let (course, served) = site(&[]);
    let staff = served.join(&course.invite(&["t1", "--staff"]));
    let upload = |roster: &str| {
        let body = format!("--b\r\nContent-Disposition: form-data; name=\"roster\"\r\n\r\n{roster}\r\n--b--\r\n");
        staff.with("Content-Type", "multipart/form-data; boundary=b").send(
            "POST",
            "/staff/people/import",
            body.as_bytes(),
        )
    };
    upload("login\ns 1\n").is(422).says("Line 2 of the roster");
    let rows: String = (0..2000).map(|number| format!("s{number:04},Élève {number}\n")).collect();
    let page = upload(&format!("login,name\n{rows}"));
    let download = page.is(200).says("Added 2000").text.split_once("base64,").unwrap().1.split('"').next().unwrap();
    let links = String::from_utf8(STANDARD.decode(download).unwrap()).unwrap();
    assert_eq!(served.join(&link_in(&links)).get("/api/v1/me").json()["login"], "s0000");
    assert!(!staff.get("/staff/people?page=2").says("s0050").says("s0099").says("page=3").text.contains("s0100"));
    assert!(!staff.get("/staff/people?search=1999+ELEVE").says("s1999").text.contains("s1998"));
    staff.get("/staff/people?search=zebra%25").says("Nobody was found");
}
