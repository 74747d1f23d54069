//! Reads LaTeX piece by piece. Whatever is never closed runs to the end, so nothing is searched for twice.

/// Environments whose text is not LaTeX.
pub const VERBATIM: [&str; 5] = ["verbatim", "verbatim*", "Verbatim", "lstlisting", "minted"];

#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    pub fn next(&mut self) -> Option<char> {
        let c = self.0.chars().next()?;
        self.take(c.len_utf8());
        Some(c)
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(bytes);
        self.0 = rest;
        taken
    }

    pub fn eat(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.0.find(|c| !belongs(c)).unwrap_or(self.0.len()))
    }

    /// What has been read since it was at `earlier`.
    pub fn since(self, earlier: Cursor<'a>) -> &'a str {
        &earlier.0[..earlier.0.len() - self.0.len()]
    }

    /// A command's name, after its backslash: letters, or one other character.
    pub fn name(&mut self) -> &'a str {
        match self.take_while(|c| c.is_ascii_alphabetic()) {
            "" => self.take(self.0.chars().next().map_or(0, char::len_utf8)),
            letters => letters,
        }
    }

    /// Up to `end`, with no regard for LaTeX. That is passed over.
    pub fn raw_until(&mut self, end: &str) -> &'a str {
        let taken = self.take(self.0.find(end).unwrap_or(self.0.len()));
        self.eat(end);
        taken
    }

    /// The text of a `\verb`, between two of any character.
    pub fn delimited(&mut self) -> &'a str {
        let end = self.next().map(|c| if c == '{' { '}' } else { c });
        self.raw_until(&end.map(String::from).unwrap_or_default())
    }

    /// Up to an `end` that is not escaped, nor in an inner group or environment. That is passed over.
    pub fn until(&mut self, end: &str) -> &'a str {
        let (start, mut depth) = (*self, 0_usize);
        loop {
            let taken = self.since(start);
            let is_mid_word =
                |after: &str| end.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic);
            if depth == 0 && self.0.strip_prefix(end).is_some_and(|after| !is_mid_word(after)) {
                self.eat(end);
                return taken;
            }
            match self.next() {
                None => return taken,
                Some('{') => depth += 1,
                Some('}') => depth = depth.saturating_sub(1),
                Some('\\') => match self.name() {
                    "begin" if self.pass_verbatim() => {}
                    "begin" => depth += 1,
                    "end" => depth = depth.saturating_sub(1),
                    "verb" => _ = self.delimited(),
                    _ => {}
                },
                Some(_) => {}
            }
        }
    }

    /// After a `\begin`: passes over the environment if it is verbatim, and tells whether it was.
    pub fn pass_verbatim(&mut self) -> bool {
        let opens = |name: &&str| {
            self.0.strip_prefix('{').and_then(|rest| rest.strip_prefix(name)).is_some_and(|rest| rest.starts_with('}'))
        };
        let Some(name) = VERBATIM.into_iter().find(opens) else { return false };
        self.raw_until(&format!("\\end{{{name}}}"));
        true
    }

    /// A group without its braces, or else one command or character.
    pub fn argument(&mut self) -> &'a str {
        self.take_while(char::is_whitespace);
        let start = *self;
        match self.next() {
            Some('{') => return self.until("}"),
            Some('\\') => _ = self.name(),
            _ => {}
        }
        self.since(start)
    }

    pub fn option(&mut self) -> Option<&'a str> {
        self.eat("[").then(|| self.until("]"))
    }

    /// Passes over this many arguments, and any options around them.
    pub fn skip(&mut self, arguments: usize) {
        for _ in 0..arguments {
            while self.option().is_some() {}
            self.argument();
        }
        self.option();
    }

    /// The pieces between each `separator` at the top level.
    pub fn split(mut self, separator: &str) -> Vec<&'a str> {
        let mut pieces = vec![self.until(separator)];
        while !self.0.is_empty() {
            pieces.push(self.until(separator));
        }
        pieces
    }
}
