//! Seeded property tests for the parsers and for comparison. Set `PROPTEST_CASES` for a longer run.

use crate::fuzzing;
use crate::language::{self, Code, Message, Reply};
use crate::sandbox::SourceFile;
use crate::spec::Expect;
use crate::value::output::Comparison;
use crate::value::{Kind, Pattern, Prompt, Transcript, Value, order, same};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn frozen() -> impl Strategy<Value = Value> {
    prop_oneof![
        Just(Value::None),
        any::<bool>().prop_map(Value::Bool),
        (-3..3i64).prop_map(Value::Int),
        any::<i128>().prop_map(|n| num_bigint::BigInt::from(n).into()),
        prop::num::f64::ANY.prop_map(Value::Float),
        (-6..6).prop_map(|n| Value::Float(f64::from(n) / 2.0)),
        any::<Vec<char>>().prop_map(|text| Value::Str(text.into_iter().take(6).collect())),
        prop::collection::vec(any::<u8>(), 0..4).prop_map(|bytes| Value::Bytes(bytes.into())),
    ]
}

fn distinct() -> impl Strategy<Value = Vec<Value>> {
    prop::collection::vec(frozen(), 0..4).prop_map(|mut items| {
        items.sort_by(order);
        items.dedup_by(|a, b| order(a, b).is_eq());
        items
    })
}

fn value() -> impl Strategy<Value = Value> {
    frozen().prop_recursive(3, 24, 4, |inner| {
        let several = prop::collection::vec(inner, 0..4);
        prop_oneof![
            (prop_oneof![Just(Kind::List), Just(Kind::Tuple)], several.clone())
                .prop_map(|(kind, items)| Value::Items(kind, items.into())),
            distinct().prop_map(|items| Value::Items(Kind::Set, items.into())),
            (distinct(), several).prop_map(|(keys, values)| Value::Dict(keys.into_iter().zip(values).collect())),
        ]
    })
}

/// Strings of real tokens get much further into a parser than random characters do.
fn soup(tokens: &'static str) -> impl Strategy<Value = String> {
    let token = prop::sample::select(tokens.split('~').collect::<Vec<_>>());
    prop::collection::vec(
        prop_oneof![9 => token.prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)],
        0..24,
    )
    .prop_map(|parts| parts.concat())
}

const STEP_TOKENS: &str = "f(~x~ = ~ -> ~(~)~[~]~{~}~,~:~.~*~**~//~%~-~<<~\"~'~\\~\\x~b'~r'~0~9~1e~0x~\n~ ~#~None~inf~any.int(~any.list(~approx(~raises(~unordered(~set()~class ~def ~@~|";
const REPLY_TOKENS: &str = "{\"value\":~{\"raised\":~{\"printed\":~[~]~{~}~,~\"list\"~\"dict\"~\"int\"~\"bytes\"~\"float\"~\"é\"~\"-f\"~\"\\ud800\"~1~-~e999~null";
#[cfg(feature = "server")]
const REQUEST_TOKENS: &str = "[a](~![a](~)~JavaScript:~<script>~<!--~-->~<~>~$~\\text{~}~`~|~# ~\n~login,name\n~s1~İ~ß~,~\"~@~https://~postgres://~/~:";
const SOURCE_TOKENS: &str = "f~fn ~int ~bool ~class ~struct ~impl ~static ~return ~import ~template~#include ~(~)~[~]~{~}~<~>~,~;~::~=~\"~'~/*~//~\\~\n";

/// What a problem whose one case is `steps` expects first, if it is valid.
fn expectation(steps: &str) -> Option<Expect> {
    fuzzing::problem_of_steps(steps)?.rules[0].cases()[0].steps().iter().find_map(|step| step.expect.clone())
}

/// Were the time to grow with the square of the length, this would take many minutes.
#[test]
fn a_long_declaration_hides_nothing_after_it() {
    let source = SourceFile::new("main.c", format!("int {}b; int last;", "a,".repeat(200_000)));
    let c = language::named("c").unwrap();
    assert_eq!(c.culprits_in_source(&Code::of_file(c, source)).unwrap().last().unwrap().name, "last");
}

/// Likewise.
#[test]
fn a_main_is_found_after_many_classes() {
    let source = "class A { void f() {} }".repeat(100_000) + "class B { void main() { f(); } }";
    let program_among = language::named("java").unwrap().program_among().unwrap();
    assert_eq!(program_among(&[source], 1), Some(0));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_printed_value_reads_back_as_itself(value in value()) {
        let read = expectation(&format!("f() -> {value}"));
        prop_assert!(matches!(read, Some(Expect::Value(Pattern::Exact(read))) if order(&read, &value).is_eq() && same(&read, &value, None)));
    }

    #[test]
    fn a_value_survives_the_wire(value in value()) {
        let line = format!("{{\"value\":{}}}", serde_json::to_string(&value).unwrap());
        prop_assert!(matches!(Message::decode(line.as_bytes()), Some(Message::Reply(Reply::Value(read))) if read.to_string() == value.to_string()));
    }

    #[test]
    fn values_that_differ_never_print_alike(a in value(), b in value()) {
        prop_assert!(same(&a, &b, None) || a.to_string() != b.to_string());
    }

    #[test]
    fn the_order_is_total(a in value(), b in value(), c in value()) {
        prop_assert_eq!(order(&a, &b), order(&b, &a).reverse());
        prop_assert!(order(&a, &b).is_gt() || order(&b, &c).is_gt() || order(&a, &c).is_le());
    }

    #[test]
    fn unordered_takes_any_order_but_no_other_items((items, mut shuffled) in prop::collection::vec(value(), 1..6).prop_flat_map(|items| (Just(items.clone()), Just(items).prop_shuffle()))) {
        let pattern = Pattern::Unordered(Pattern::Exact(Value::Items(Kind::List, items.into())).into());
        prop_assert!(pattern.accepts(&Value::Items(Kind::List, shuffled.clone().into())));
        shuffled[0] = "something else".into();
        prop_assert!(!pattern.accepts(&Value::Items(Kind::List, shuffled.into())));
    }

    #[test]
    fn only_layout_is_ignored_in_output(lines in prop::collection::vec("[a-c]{1,3}( [a-c]{1,3}){0,2}", 1..5)) {
        let (by_line, by_token) = (Comparison::default(), Comparison { tokens: true, ..Comparison::default() });
        let (clean, padded, joined) = (lines.join("\n"), lines.join(" \r\n") + "\n\n", lines.join("\t"));
        prop_assert_eq!(by_line.mismatch(clean.as_bytes(), padded.as_bytes()), None);
        prop_assert_eq!(by_token.mismatch(clean.as_bytes(), joined.as_bytes()), None);
        prop_assert_eq!(by_line.mismatch(clean.as_bytes(), (clean.clone() + "x").as_bytes()).map(|at| at.actual), Some(lines.len() - 1));
    }

    #[test]
    fn a_tolerance_forgives_rounding_anywhere_but_no_other_integer(a in -1e6..1e6f64, n in 0..u64::MAX, around in "[a-d(,=$]{1,3}") {
        let comparison = Comparison { tolerance: Some(1e-3), ..Comparison::default() };
        let agrees = |given: String| comparison.mismatch(format!("{around}{a:.6}{around}{n}").as_bytes(), given.as_bytes()).is_none();
        prop_assert!(agrees(format!("{around}{a:.4}{around}{n}")), "rounded");
        prop_assert!(!agrees(format!("{around}{a:.6}{around}{}", n + 1)), "another integer");
    }

    #[test]
    fn output_passes_with_or_without_each_prompt(lines in prop::collection::vec(("[a-c]{1,3}", "[x-z]{0,3}", any::<bool>()), 1..6)) {
        let (mut transcript, mut expected) = (Transcript::default(), String::new());
        for (answer, prompt, is_expected) in &lines {
            transcript.bytes.extend(prompt.bytes());
            transcript.prompts.push(Prompt::Read(transcript.bytes.len()));
            transcript.bytes.extend(format!("{answer}\n").bytes());
            expected += &format!("{}{answer}\n", if *is_expected { prompt } else { "" });
        }
        let passes = |expected: &str| {
            let readings = transcript.readings(Comparison::default(), expected.as_bytes());
            readings.iter().any(|reading| Comparison::default().mismatch(expected.as_bytes(), reading).is_none())
        };
        prop_assert!(passes(&expected) && !passes(&(expected.clone() + "a")));
    }

    #[test]
    fn marks_may_be_anything(bytes in "[a\n]{0,12}", marks in prop::collection::vec((0..16usize, 0..16usize, any::<bool>()), 0..6)) {
        let prompts = marks.into_iter().map(|(a, b, is_read)| if is_read { Prompt::Read(a) } else { Prompt::Asked(a..b) });
        let transcript = Transcript { bytes: bytes.into_bytes(), prompts: prompts.collect() };
        prop_assert!(transcript.readings(Comparison::default(), b"a").iter().all(|reading| reading.len() <= transcript.bytes.len()));
    }

    #[test]
    fn any_script_parses_or_points_into_itself(script in soup(STEP_TOKENS)) {
        fuzzing::problems(script.as_bytes());
        fuzzing::problems(format!("f() -> {script}").as_bytes());
    }

    #[test]
    fn any_reply_is_refused_or_can_be_shown(expected in value(), line in soup(REPLY_TOKENS)) {
        let expected = serde_json::json!({"value": expected});
        fuzzing::replies(format!("==> expected\n{expected}\n==> actual\n{{\"value\":{line}}}").as_bytes());
    }

    #[test]
    fn any_source_can_be_scanned(extension in "rs|java|c|cpp|ts", source in soup(SOURCE_TOKENS)) {
        fuzzing::sources(format!("==> main.{extension}\n{source}\n==> interface\ndef f(x: int) -> int").as_bytes());
    }

    #[cfg(feature = "server")]
    #[test]
    fn any_request_is_refused_or_safe(text in soup(REQUEST_TOKENS)) {
        fuzzing::requests(text.as_bytes());
    }
}
