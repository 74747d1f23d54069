//! Small helpers for text that people wrote, or will read.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;

/// Decodes a file. A byte order mark picks the encoding; without one it is UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A file that starts with a byte order mark, as plain UTF-8. Any other, as it is.
pub fn without_bom(bytes: Vec<u8>) -> Vec<u8> {
    if encoding_rs::Encoding::for_bom(&bytes).is_some() { decode(&bytes).as_bytes().to_vec() } else { bytes }
}

/// Characters that show as nothing, pass for a plain space, or steer a terminal.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
            | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}')
}

/// Like [`is_invisible`], with the marks that only change how their neighbour is drawn, and so need no escape.
pub fn is_unseen(c: char) -> bool {
    is_invisible(c) || matches!(c, '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}')
}

/// Appends the escape that stands for `c` in a string literal.
pub fn push_escape(out: &mut String, c: char) {
    let _ = match c {
        '\n' => write!(out, "\\n"),
        '\r' => write!(out, "\\r"),
        '\t' => write!(out, "\\t"),
        '\0'..='\u{ff}' => write!(out, "\\x{:02x}", c as u32),
        _ => write!(out, "\\u{:04x}", c as u32),
    };
}

/// One line that is safe in a terminal or a CI log: whatever is invisible, or a command, becomes an escape.
pub fn inert(line: &str) -> String {
    let mut out = String::with_capacity(line.len());
    for c in line.chars() {
        // Persian, the Indic scripts and emoji are spelt with these.
        let is_spelling =
            matches!(c, '\u{200c}' | '\u{200d}') && out.ends_with(|last| last > '\u{5ff}' && !is_invisible(last));
        if is_invisible(c) && !is_spelling {
            push_escape(&mut out, c);
        } else {
            out.push(c);
        }
    }
    // GitHub's runner obeys `::command` at the start of a line, and `##[command]` anywhere in it.
    if out.trim_start().starts_with("::") {
        out = out.replacen(':', "\\x3a", 1);
    }
    if out.contains("##[") { out.replace("##[", "##\\x5b") } else { out }
}

/// Like [`inert`], for text whose line breaks are meant.
pub fn inert_lines(text: &str) -> String {
    text.lines().map(inert).collect::<Vec<_>>().join("\n")
}

/// At most `most` characters of `text`, ending in `…` when some were cut.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The first `most` characters of `content`, at a cost that does not grow with the rest.
pub fn brief(content: &dyn std::fmt::Display, most: usize) -> String {
    struct Capped(String, usize);
    impl Write for Capped {
        fn write_str(&mut self, part: &str) -> std::fmt::Result {
            self.0.push_str(part);
            if self.0.len() > self.1 { Err(std::fmt::Error) } else { Ok(()) }
        }
    }
    let mut out = Capped(String::new(), most * char::MAX.len_utf8());
    let _ = write!(out, "{content}");
    clip(&out.0, most)
}

/// The first `most` lines, each clipped, and a count of the rest.
pub fn excerpt(text: &str, most: usize) -> String {
    let mut lines = text.lines();
    let mut kept: Vec<String> = lines.by_ref().take(most).map(|line| clip(line, 160)).collect();
    match lines.count() {
        0 => {}
        rest => kept.push(format!("… {}", count(rest, "more line"))),
    }
    kept.join("\n")
}

/// `1 rule`, `2 rules`.
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// `a, b, c`, cut short when there are many.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let first: Vec<String> = items.by_ref().take(12).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        0 => first.join(", "),
        rest => format!("{} and {rest} more", first.join(", ")),
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn near_match<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let candidates: Vec<&str> = candidates.into_iter().filter(|c| *c != word && c.len() < 200).collect();
    let folded: Vec<String> = candidates.iter().map(|c| c.to_lowercase()).collect();
    let folded: Vec<&str> = folded.iter().map(String::as_str).collect();
    let word = clip(word, 200).to_lowercase();
    let begun = || folded.iter().find(|candidate| word.len() >= 4 && candidate.starts_with(&word)).copied();
    let best = similar::get_close_matches(word.as_str(), &folded, 1, 0.7).first().copied().or_else(begun)?;
    Some(candidates[folded.iter().position(|c| *c == best)?])
}

/// What to offer for an unknown `word`: its near match, or else all the choices.
pub fn suggest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match (near_match(word, choices.clone()), listed(choices)) {
        (Some(near), _) => format!("did you mean `{near}`?"),
        (None, all) if all.is_empty() => "there are none".to_owned(),
        (None, all) => format!("choose from: {all}"),
    }
}

/// The identifier-like words of some source text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

/// Whether `word` is among the [`words`] of `text`.
pub fn has_word(text: &str, word: &str) -> bool {
    let stands_alone =
        |at: usize| !text[..at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word);
    // `contains` is much the quicker, and most words are not there at all.
    text.contains(word) && text.match_indices(word).any(|(at, _)| stands_alone(at))
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Lower-case letters and digits alone, in one Unicode form, so that `Sliding_Window` meets `sliding-window`.
pub fn folded_chars(name: &str) -> impl Iterator<Item = char> {
    name.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Give or take case, punctuation and Unicode form.
pub fn are_alike(a: &str, b: &str) -> bool {
    folded_chars(a).eq(folded_chars(b))
}

/// What to do about a file that could not be written.
pub fn write_failure_help(error: &std::io::Error) -> &'static str {
    use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    match error.kind() {
        FileTooLarge => "raise the limit on a file's size (`ulimit -f`), and run the same command again",
        StorageFull | QuotaExceeded => "make room on that disk, and run the same command again",
        _ => "choose a folder that you can write to",
    }
}
