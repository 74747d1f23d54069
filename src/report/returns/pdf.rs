//! Plain text as a PDF, in the Courier that every reader has.

use encoding_rs::WINDOWS_1252;

/// What fits on A4 at 9 points.
const COLUMNS: usize = 92;
const LINES: usize = 62;
/// The catalogue, the list of pages and the font come first. Each page is then two objects.
const FIRST_PAGE: usize = 4;

pub fn of(text: &str) -> Vec<u8> {
    let lines = textwrap::wrap(text, COLUMNS);
    let pages: Vec<_> = (FIRST_PAGE..).step_by(2).zip(lines.chunks(LINES)).collect();
    let references: String = pages.iter().map(|(number, _)| format!("{number} 0 R ")).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{references}] /Count {} /MediaBox [0 0 595 842] >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>".to_owned(),
    ];
    for (number, lines) in pages {
        let shown: String = lines.iter().map(|line| format!("<{}> Tj T*\n", hexadecimal(line))).collect();
        let stream = format!("BT /F 9 Tf 12 TL 48 790 Td\n{shown}ET");
        let font = "/Resources << /Font << /F 3 0 R >> >>";
        objects.push(format!("<< /Type /Page /Parent 2 0 R {font} /Contents {} 0 R >>", number + 1));
        objects.push(format!("<< /Length {} >>\nstream\n{stream}\nendstream", stream.len()));
    }
    document(&objects).into_bytes()
}

fn document(objects: &[String]) -> String {
    let (mut pdf, mut offsets) = (String::from("%PDF-1.4\n"), String::new());
    for (number, object) in (1..).zip(objects) {
        offsets += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, pdf.len());
    pdf += &format!("xref\n0 {size}\n0000000000 65535 f \n{offsets}");
    pdf + &format!("trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n")
}

/// A character that the font lacks becomes `?`.
fn hexadecimal(line: &str) -> String {
    let code = |c: char| match WINDOWS_1252.encode(c.encode_utf8(&mut [0; 4])).0[..] {
        [byte] => format!("{byte:02x}"),
        _ => format!("{:02x}", b'?'),
    };
    line.chars().map(code).collect()
}
