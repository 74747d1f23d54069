//! Seeded property tests for the LaTeX converter, and for the default validator's comparison.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options, Parser};

use super::fuzzing::{MAX_MARKDOWN, markdown_of};
use crate::value::contest::ContestFlags;
use crate::value::output::Comparison;

const LATEX_TOKENS: &str = r#"\~{~}~$~$$~[~]~%~&~\\~#1~é~ ~a~1.~\(~\[~\begin{itemize}~\item ~\end{itemize}~\begin{tabular}~\begin{verbatim}~\end~\begin~\verb~\bf ~\texttt{~\def\a{\a\a}~\a~\newcommand~\input{x}~\'~\multicolumn~\href~\section~\iffalse~\else~\fi~\char~\caption~\label~\ref~\begin{figure}"#;

/// LaTeX, and what a reader should see of it, but for white space.
fn sound_latex() -> impl Strategy<Value = (String, String)> {
    let leaf = prop_oneof![
        "[a-z0-9*#+.<(\\[]{1,4}"
            .prop_filter("a ligature", |text| !text.contains("<<"))
            .prop_map(|text| { (format!("x{}x", text.replace('#', "\\#")), format!("x{text}x")) }),
        "[a-z_*<^]{1,5}".prop_map(|math| (format!("\\( {math} \\)"), format!("${math}$"))),
        "[a-z%{$`]{1,5}".prop_map(|code| (format!("\\verb|{code}|"), code)),
        Just(("% remark }\n\\$".to_owned(), "$".to_owned())),
    ];
    leaf.prop_recursive(3, 16, 3, |inner| {
        let around = prop::sample::select(vec![
            ("{", "}"),
            ("\\begin{itemize}\\item ", "\\end{itemize}"),
            ("\\begin{enumerate}\\item ", "\\end{enumerate}"),
            ("\\begin{quote}", "\\end{quote}"),
            ("\n\n", "\n\n"),
        ]);
        (around, prop::collection::vec(inner, 1..4)).prop_map(|((open, close), parts)| {
            let (latex, seen): (Vec<String>, String) = parts.into_iter().unzip();
            (format!("{open}{}{close}", latex.join(" ")), seen)
        })
    })
}

fn as_read(markdown: &str) -> String {
    let seen = Parser::new_ext(markdown, Options::ENABLE_MATH).map(|event| match event {
        Event::Text(text) | Event::Code(text) => text.into_string(),
        Event::InlineMath(math) => format!("${math}$"),
        _ => String::new(),
    });
    seen.collect::<String>().split_whitespace().collect()
}

fn accepts(flags: ContestFlags, answer: &str, output: &str) -> bool {
    let comparison = Comparison { tokens: true, contest: Some(flags), ..Comparison::default() };
    let (answer, output) = (answer.as_bytes(), output.as_bytes());
    comparison.mismatch(answer, output).is_none() && flags.wrong_spacing(answer, output).is_none()
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    assert!(markdown_of(&format!("{}x", "\\emph{".repeat(5000))).contains('x'));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_latex_gives_markdown_of_bounded_size(tokens in prop::collection::vec(prop::sample::select(LATEX_TOKENS.split('~').collect::<Vec<_>>()), 0..16)) {
        prop_assert!(markdown_of(&tokens.concat()).len() < MAX_MARKDOWN);
    }

    #[test]
    fn a_reader_sees_the_same_text_and_mathematics((latex, seen) in sound_latex()) {
        let markdown = markdown_of(&latex);
        prop_assert_eq!(as_read(&markdown), seen, "{}", markdown);
    }

    #[test]
    fn spacing_and_ascii_case_count_only_when_asked(pieces in prop::collection::vec(("[a-cé1]{1,3}", "[ \t\n\x0b\x0c\r]{1,2}"), 1..6)) {
        let answer: String = pieces.iter().map(|(token, _)| format!("{token} ")).collect();
        let spaced: String = pieces.iter().map(|(token, space)| format!("{token}{space}")).collect();
        let (plain, shouted) = (ContestFlags::default(), spaced.to_ascii_uppercase());
        let (cased, exact) = (ContestFlags { case_sensitive: true, ..plain }, ContestFlags { space_change_sensitive: true, ..plain });
        prop_assert!(accepts(plain, &answer, &shouted) && !accepts(plain, &answer, &(shouted.clone() + "a")));
        prop_assert_eq!(accepts(plain, &answer, &spaced.to_uppercase()), !answer.contains('é'));
        prop_assert_eq!(accepts(cased, &answer, &shouted), shouted == spaced);
        prop_assert_eq!(accepts(exact, &answer, &shouted), answer == spaced);
    }

    #[test]
    fn either_tolerance_is_enough_even_for_integers(answer in -99..99i32, error in -20..20i32, absolute in prop::option::of(0..9i32), eighths in prop::option::of(0..4i32)) {
        let flags = ContestFlags { absolute_tolerance: absolute.map(f64::from), relative_tolerance: eighths.map(|n| f64::from(n) / 8.0), ..ContestFlags::default() };
        let is_close = absolute.is_some_and(|most| error.abs() <= most) || eighths.is_some_and(|n| 8 * error.abs() <= n * answer.abs());
        prop_assert_eq!(accepts(flags, &answer.to_string(), &format!("{:e}", answer + error)), is_close);
    }
}
