//! What a source declares, going by its tokens alone, so that it need not compile.

/// A word, a quoted text, or one mark of punctuation. Comments give none.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

#[derive(Default)]
pub struct Outline<'a> {
    /// Empty if it names none.
    pub package: String,
    /// The types that no other encloses.
    pub top_types: Vec<&'a str>,
    pub types: Vec<&'a str>,
    /// Those that have a body.
    pub methods: Vec<&'a str>,
    /// Those of the top types that are given a value.
    pub fields: Vec<&'a str>,
    pub is_test: bool,
}

/// Those that a `(` and then a block may follow, as they follow a method's name.
const STATEMENT_WORDS: [&str; 7] = ["if", "for", "while", "switch", "catch", "try", "synchronized"];

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let length = match first {
            '/' if rest.starts_with("//") => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ if first.is_whitespace() => first.len_utf8(),
            _ => {
                let text = &rest[..token_length(rest, first)];
                tokens.push(Token { text, start });
                text.len()
            }
        };
        start += length;
    }
    tokens
}

fn token_length(text: &str, first: char) -> usize {
    match first {
        '"' if text.starts_with("\"\"\"") => quoted_length(text, 3),
        '"' | '\'' => quoted_length(text, 1),
        _ => text.find(|c| !is_of_a_word(c)).unwrap_or(text.len()).max(first.len_utf8()),
    }
}

fn is_of_a_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// Of the literal that `text` starts with, whose quotes are `width` long. Only a text block outlasts its line.
fn quoted_length(text: &str, width: usize) -> usize {
    let (bytes, mut at) = (text.as_bytes(), width);
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 1,
            b'\n' if width == 1 => return at,
            _ if bytes[at..].starts_with(&bytes[..width]) => return at + width,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

impl<'a> Outline<'a> {
    pub fn of(source: &'a str) -> Outline<'a> {
        let words: Vec<&str> = tokens(source).iter().map(|token| token.text).collect();
        let word = |at: usize| words.get(at).copied().unwrap_or_default();
        let is_name = |at: usize| word(at).starts_with(is_of_a_word);
        let (mut outline, mut depth, mut open_brackets) = (Outline::default(), 0_usize, Vec::new());
        for at in 0..words.len() {
            match word(at) {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                "(" => open_brackets.push(at),
                ")" => {
                    let Some(name) = open_brackets.pop().and_then(|open| open.checked_sub(1)) else { continue };
                    let has_body = matches!(word(at + 1), "{" | "throws");
                    let is_made = word(name.saturating_sub(1)) == "new";
                    if has_body && is_name(name) && !is_made && !STATEMENT_WORDS.contains(&word(name)) {
                        outline.methods.push(word(name));
                    }
                }
                "=" if depth == 1 && open_brackets.is_empty() => outline.fields.push(word(at.saturating_sub(1))),
                "package" if outline.package.is_empty() && outline.types.is_empty() => {
                    outline.package = words[at + 1..].iter().copied().take_while(|word| *word != ";").collect();
                }
                "import" => {
                    outline.is_test |= word(at + 1) == "junit" || [word(at + 3), word(at + 4)].contains(&"junit")
                }
                "record" if !matches!(word(at + 2), "(" | "<") => {}
                "class" | "interface" | "enum" | "record" if is_name(at + 1) && word(at.wrapping_sub(1)) != "." => {
                    outline.types.push(word(at + 1));
                    if depth == 0 {
                        outline.top_types.push(word(at + 1));
                    }
                }
                _ => {}
            }
        }
        outline
    }

    /// Whether it has what the interface calls `name`: a class, or a function in any spelling that the harness takes.
    pub fn declares(&self, name: &str) -> bool {
        let is_method = |method: &&str| are_alike(method, name) && !self.types.contains(method);
        self.types.contains(&name) || (!name.starts_with(char::is_uppercase) && self.methods.iter().any(is_method))
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.fields.iter().any(|field| are_alike(field, name))
    }
}

/// As the harness's `Members` has it.
fn are_alike(a: &str, b: &str) -> bool {
    a.replace('_', "").eq_ignore_ascii_case(&b.replace('_', ""))
}
