//! The commands that stand for a character, and those that only concern the look of a page.

pub fn symbol(name: &str) -> Option<&str> {
    Some(match name {
        "%" | "$" | "&" | "#" | "_" | "{" | "}" => name,
        "ldots" | "dots" | "textellipsis" => "…",
        "textbackslash" | "backslash" => "\\",
        "textasciitilde" => "~",
        "textasciicircum" => "^",
        "textunderscore" => "_",
        "textbar" => "|",
        "textless" => "<",
        "textgreater" => ">",
        "textquotesingle" => "'",
        "textquotedbl" => "\"",
        "textendash" => "–",
        "textemdash" => "—",
        "textdegree" | "degree" => "°",
        "copyright" | "textcopyright" => "©",
        "texttrademark" => "™",
        "euro" | "texteuro" => "€",
        "pounds" => "£",
        "ss" => "ß",
        "aa" => "å",
        "AA" => "Å",
        "ae" => "æ",
        "AE" => "Æ",
        "oe" => "œ",
        "o" => "ø",
        "O" => "Ø",
        "l" => "ł",
        "L" => "Ł",
        "i" => "i",
        "LaTeX" | "TeX" => name,
        _ => return None,
    })
}

/// The combining character that an accent's command puts on its argument.
pub fn accent(name: &str) -> Option<char> {
    Some(match name {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "u" => '\u{306}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "r" => '\u{30a}',
        "H" => '\u{30b}',
        "v" => '\u{30c}',
        "c" => '\u{327}',
        "k" => '\u{328}',
        _ => return None,
    })
}

/// How many arguments go with a command that Markdown has no use for. Any after those are text.
pub fn arguments_to_drop(name: &str) -> Option<usize> {
    Some(match name {
        "noindent" | "indent" | "centering" | "raggedright" | "raggedleft" | "hline" | "toprule" | "midrule"
        | "bottomrule" | "tiny" | "scriptsize" | "footnotesize" | "small" | "normalsize" | "large" | "Large"
        | "LARGE" | "huge" | "Huge" | "rm" | "sf" | "sc" | "normalfont" | "smallskip" | "medskip" | "bigskip"
        | "newpage" | "clearpage" | "pagebreak" | "nopagebreak" | "vfill" | "nextsample" | "remainingsamples"
        | "maketitle" | "problemyamlname" | "fi" | "num" | "numprint" | "protect" | "relax" | "xspace" | "textsc"
        | "textrm" | "textsf" | "textnormal" | "textup" | "text" | "mbox" | "fbox" | "hbox" | "centerline"
        | "nobreak" | "-" | "/" | "@" | "!" | "" => 0,
        "vspace" | "hspace" | "label" | "cline" | "cmidrule" | "color" | "textcolor" | "rowcolor" | "cellcolor"
        | "phantom" | "pagestyle" | "thispagestyle" | "usepackage" | "documentclass" | "graphicspath" | "scalebox"
        | "raisebox" | "parbox" | "lstset" | "captionsetup" | "end" => 1,
        "setlength" | "addtolength" | "setcounter" | "resizebox" | "multirow" | "multicolumn" | "rule" => 2,
        _ => return None,
    })
}
