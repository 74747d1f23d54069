//! `/uploads`, which turns a file from the browser into files to edit.

use serde_json::{Value, json};

use super::served::{Answer, Client, PROBLEM, RIGHT, Served, account};
use crate::course::{Course, zipped};

fn serving() -> (Course, Served, Client) {
    let course = Course::new(PROBLEM);
    let token = account(&course, "ada");
    let served = Served::start(&course, &[]);
    let client = served.client(&token);
    (course, served, client)
}

fn upload(client: &Client, name: &str, bytes: &[u8]) -> Answer {
    client.send("POST", &format!("/api/v1/uploads?name={name}"), bytes)
}

/// Its third cell is `code`, with so many bytes of stored output.
pub fn notebook(code: &str, output_bytes: usize) -> Vec<u8> {
    let output = json!({"output_type": "stream", "name": "stdout", "text": "x".repeat(output_bytes)});
    let cells = json!([
        {"cell_type": "markdown", "source": ["# Lab\n", "Mine"]},
        {"cell_type": "code", "source": "", "outputs": []},
        {"cell_type": "code", "source": code, "execution_count": 7, "outputs": [output]},
    ]);
    json!({"cells": cells, "nbformat": 4}).to_string().into_bytes()
}

#[test]
fn an_archive_comes_back_without_its_litter_or_its_wrapping() {
    let (_course, _served, client) = serving();
    let files: [(&str, &[u8]); 5] = [
        ("lab/main.py", b"from lab.lib.help import f\n"),
        ("lab/lib/help.py", RIGHT.as_bytes()),
        ("lab/table.bin", b"\xff\x00"),
        ("lab/.env", b"secret"),
        ("__MACOSX/lab/._main.py", b"junk"),
    ];
    let mut tar = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, path, bytes).unwrap();
    }
    for (name, bytes) in [("hw.zip", zipped(&files)), ("hw.tar", tar.into_inner().unwrap())] {
        let mut work = upload(&client, name, &bytes).is(200).json();
        assert_eq!(work["files"], json!({"lib/help.py": RIGHT, "main.py": "from lab.lib.help import f\n"}));
        assert_eq!(work["binary_files"], json!({"table.bin": "/wA="}));
        assert_eq!(client.get("/api/v1/submissions").json(), json!([]));
        work["problem"] = json!("p");
        assert_eq!(client.result(client.post("/api/v1/runs", &work).id())["rules"][0]["verdict"], "passed");
    }
}

#[test]
fn a_notebook_loses_its_outputs_and_keeps_its_cell_numbers() {
    let (_course, _served, client) = serving();
    let work = upload(&client, "lab.ipynb", &notebook(RIGHT, 100_000)).is(200).json();
    let stripped: Value = serde_json::from_str(work["files"]["lab.ipynb"].as_str().unwrap()).unwrap();
    assert_eq!(stripped["cells"][0]["source"], "# Lab\nMine");
    let code = json!({"cell_type": "code", "execution_count": null, "metadata": {}, "outputs": [], "source": RIGHT});
    assert_eq!(stripped["cells"][2], code);
}

#[test]
fn a_source_with_a_byte_order_mark_comes_back_as_text() {
    let (_course, _served, client) = serving();
    let marked = "\u{feff}é = 1\n";
    for bytes in [marked.as_bytes().to_vec(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let work = upload(&client, "main.py", &bytes).is(200).json();
        assert_eq!(work, json!({"files": {"main.py": "é = 1\n"}, "notes": []}));
    }
}

#[test]
fn a_bad_upload_is_refused_with_its_cause() {
    let (_course, served, client) = serving();
    upload(&served.stranger(), "main.py", b"").is(401);
    client.send("POST", "/api/v1/uploads", b"").is(400).says("name");
    upload(&client, "hw.zip", b"not a zip").is(422).says("damaged");
    upload(&client, "lab.ipynb", b"{").is(422).says("cut short");
    upload(&client, "hw.zip", &zipped(&[("../main.py", b"")])).is(422).says("leaves its folder");
    upload(&client, ".env", b"").is(422).says("nothing to hand in");
    let large = vec![0; 17 << 20];
    upload(&client, "hw.zip", &zipped(&[("main.py", b"open('a.bin')"), ("a.bin", &large)])).is(413).says("16 MB");
    upload(&client, "hw.zip", &zipped(&[("main.py", b""), ("a.bin", &large)])).is(200).says("left out: a.bin");
}
