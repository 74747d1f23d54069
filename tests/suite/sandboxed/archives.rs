//! Students' archives, of the kinds that we open and of those that we cannot.

use std::io::{Cursor, Write};

use super::class::{BAD, GOOD, TWICE, rows, written_rows};
use crate::course::{Course, zipped};

fn header(path: &str, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    // Its own setter refuses a path that leaves the folder.
    header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
    header.set_size(size);
    header.set_cksum();
    header
}

fn tarred(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, content) in files {
        tar.append(&header(path, content.len() as u64), *content).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

fn zipped_by(method: zip::CompressionMethod, name: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
    zip.write_all(GOOD).unwrap();
    zip.finish().unwrap().into_inner()
}

/// A zip of one file, with the byte at `offset` of its local header set, and the same in its directory.
fn zip_with(offset: usize, byte: u8) -> Vec<u8> {
    let mut zip = zipped_by(zip::CompressionMethod::Stored, "main.py");
    let directory = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[offset] = byte;
    zip[directory + offset + 2] = byte;
    zip
}

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}

#[test]
fn tars_and_bzip2_zips_are_opened() {
    let course = Course::new(TWICE);
    let main = b"def twice(n): return n * int(open('by.txt').read())";
    let tar = tarred(&[("./hw/main.py", main), ("./hw/by.txt", b"2"), ("hw/._main.py", b"\0")]);
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    bzip2.write_all(&tar).unwrap();
    let download = [
        ("a_1_11_hw.tar", &tar[..]),
        ("b_2_12_hw.tar.gz", &gzipped(&tarred(&[("main.py", BAD)]))),
        ("b_2_19_hw.tar-1.gz", &gzipped(&tar)),
        ("c_3_13_hw.TGZ", &gzipped(&tarred(&[("inner.zip", &zipped(&[("main.py", GOOD)]))]))),
        ("d_4_14_hw.zip", &zipped_by(zip::CompressionMethod::Bzip2, "main.py")),
        ("e_5_15_misnamed.zip", &gzipped(&tar)),
        ("f_6_16_hw.tar.bz2", &bzip2.finish().unwrap()),
    ];
    let everyone = ["a", "b", "c", "d", "e", "f"].map(|name| format!("{name} passed 10"));
    assert_eq!(rows(course.write_bytes("all.zip", &zipped(&download)), &["class", "all.zip"]), everyone);
    assert_eq!(rows(course.write_bytes("all.tgz", &gzipped(&tarred(&download))), &["class", "all.tgz"]), everyone);
    course.write_bytes("work.tar.gz", &gzipped(&tar)).run(&["work.tar.gz"]).exits(0);
}

#[test]
fn a_faulty_archive_is_its_students_fault() {
    let course = Course::new(TWICE);
    let whole = gzipped(&tarred(&[("main.py", GOOD)]));
    let mut endless_name = header("././@LongLink", 1 << 40);
    endless_name.set_entry_type(tar::EntryType::GNULongName);
    endless_name.set_cksum();
    let faults = [
        ("bomb.tar.gz", gzipped(header("zeros.bin", 1 << 40).as_bytes()), "too large"),
        ("cut.tar.gz", whole[..whole.len() - 6].to_vec(), "damaged"),
        ("escape.tar", tarred(&[("../main.py", GOOD)]), "leaves its folder"),
        ("flipped.zip", replaced(zip_with(6, 0), b"2 * n", b"n * 2"), "damaged"),
        ("junk.7z", b"not an archive".to_vec(), "damaged"),
        ("large.tgz", gzipped(&tarred(&[("main.py", &vec![b' '; 5 << 20])])), "4 MB"),
        ("name.tgz", gzipped(&[endless_name.as_bytes(), &vec![b'a'; 2 << 20][..]].concat()), "damaged"),
    ];
    for (name, bytes, _) in &faults {
        course.write_bytes(&format!("class/{name}"), bytes);
    }
    for (row, (name, _, reason)) in rows(&course, &["class", "class"]).iter().zip(&faults) {
        let student = name.split('.').next().unwrap();
        assert_eq!(*row, format!("{student} failed 0"));
        assert!(course.read(&format!("out/feedback/{student}.txt")).contains(reason), "{name}");
    }
}

#[test]
fn an_archive_that_we_cannot_open_is_ungraded() {
    let course = Course::new(TWICE);
    let (encrypted, lzma) = (zip_with(6, 1), zip_with(8, 14));
    let kinds = [
        ("a.7z", &b"7z\xbc\xaf\x27\x1c\0\x04"[..], "a 7z archive"),
        ("b.zip", b"Rar!\x1a\x07\x01\0", "a RAR archive"),
        ("c.tar.xz", b"\xfd7zXZ\0\0\x04", "compressed with xz"),
        ("d.zip", &encrypted, "password"),
        ("e.zip", &lzma, "unusual method"),
    ];
    for (name, bytes, reason) in kinds {
        let path = format!("class/{name}");
        let run = course.write_bytes(&path, bytes).run(&[&path, "--format", "gradescope"]);
        assert!(run.exits(2).says(&[reason]).json()["score"].is_null(), "{name}");
    }
    course.write_bytes("class/f/main.py", GOOD).write_bytes("class/f/docs/slides.7z", kinds[0].1);
    course.run(&["class", "class", "--out", "out"]).exits(2).says(&["1 passed · 5 ungraded", "a 7z archive"]);
}

#[test]
fn damage_to_the_download_is_no_students_fault() {
    let course = Course::new(TWICE);
    let download = replaced(zipped_by(zip::CompressionMethod::Stored, "s/main.py"), b"2 * n", b"n * 2");
    course.write_bytes("all.zip", &download).run(&["class", "all.zip", "--out", "out"]).exits(2);
    assert_eq!(written_rows(&course), ["s ungraded null"]);
}

#[test]
fn names_in_an_unknown_encoding_are_pointed_out() {
    let course = Course::new(TWICE);
    let download = replaced(zipped(&[("s1-@@/main.py", GOOD)]), b"s1-@@", b"s1-\xc0\xee");
    let told = ["not in UTF-8", "s1-"];
    course.write_bytes("all.zip", &download).run(&["class", "all.zip", "--out", "out"]).exits(0).says(&told);
    course.run(&["all.zip"]).exits(0).says(&told);
}
