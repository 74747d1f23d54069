//! The many ways in which a Rust signature can fit an interface.

use super::rust::problem;

#[test]
fn rust_infers_generic_structs_from_the_interface() {
    let interface = "
        class Stack:
            def push(self, x: str) -> None
            def pop(self) -> str | None
            def peek(self) -> str | None
            def extend(self, xs: list[str]) -> None
            def items(self) -> list[str]
        class Cache:
            def __init__(self, capacity: int)
            def put(self, key: str, value: list[int]) -> None
            def get(self, key: str) -> list[int] | None
            def __len__(self) -> int
        class Words:
            def __init__(self, text: str)
            def next(self) -> str | None
        class Ring:
            def add(self, x: str) -> str
        @dataclass
        class Pair:
            first: float
            second: tuple[int, bool]
    ";
    let rules = [
        (
            "Stack",
            r#"s = Stack(); s.push("a"); s.extend(["b", "c"]); s.pop() -> "c"; s.peek() -> "b"; s.items() -> ["a", "b"]"#,
        ),
        ("Cache", r#"c = Cache(2); c.put("k", [1]); c.get("k") -> [1]; c.get("x") -> None; len(c) -> 1"#),
        ("Words", r#"w = Words("a b"); w.next() -> "a"; w.next() -> "b"; w.next() -> None"#),
        ("Ring", r#"r = Ring(); r.add("a") -> "a"; r.add("b") -> "a""#),
        ("Pair", "p = Pair(1.5, (2, True)); p.first -> 1.5; p.second -> (2, True)"),
    ];
    let source = "
        use std::{borrow::Borrow, collections::HashMap, hash::{Hash, RandomState}};
        pub struct Stack<T>(Vec<T>);
        impl<T> Stack<T> {
            pub fn new() -> Self { Stack(Vec::new()) }
            pub fn push(&mut self, x: T) -> &mut Self { self.0.push(x); self }
            pub fn pop(&mut self) -> Option<T> { self.0.pop() }
        }
        impl<U: Clone + std::fmt::Debug> Stack<U> {
            pub fn peek(&self) -> Option<&U> { self.0.last() }
            pub fn extend<I>(&mut self, xs: I) where I: IntoIterator<Item = U> { self.0.extend(xs) }
            pub fn items(&self) -> impl Iterator<Item = &U> + '_ { self.0.iter() }
        }
        pub struct Cache<K, V, S = RandomState> { map: HashMap<K, V, S> }
        impl<K, V> Cache<K, V> where K: Eq + Hash {
            pub fn new(capacity: usize) -> Self { Cache { map: HashMap::with_capacity(capacity) } }
            pub fn put(&mut self, key: K, value: V) { self.map.insert(key, value); }
            pub fn get<Q: ?Sized + Eq + Hash>(&self, key: &Q) -> Option<&V> where K: Borrow<Q> { self.map.get(key) }
            pub fn len(&self) -> usize { self.map.len() }
        }
        pub struct Words<'a>(std::str::Split<'a, char>);
        impl<'a> Words<'a> { pub fn new(text: &'a str) -> Self { Words(text.split(' ')) } }
        impl<'a> Iterator for Words<'a> { type Item = &'a str; fn next(&mut self) -> Option<&'a str> { self.0.next() } }
        pub struct Ring<T: Copy>(Option<T>);
        impl<T: Copy> Default for Ring<T> { fn default() -> Self { Ring(None) } }
        impl<T: Copy> Ring<T> { fn add(&mut self, x: T) -> T { *self.0.get_or_insert(x) } }
        pub struct Pair<A, B> { first: A, second: B }
    ";
    let course = problem(interface, &rules);
    course.submit("lib.rs", source).expect(&[]);
    let misfit = source.replace("fn len(&self)", "fn len(&self, _: K)");
    course
        .submit("lib.rs", &misfit)
        .expect(&[("Cache", "error")])
        .grade()
        .says(&["`Cache::len` does not fit", "lib.rs:18"]);
}

#[test]
fn a_function_that_gives_a_generic_struct_settles_its_type() {
    let interface = "class Stack:\n    def push(self, x: int) -> int\ndef make() -> Stack";
    let source = "pub struct Stack<T>(Vec<T>);
        impl<T> Stack<T> { pub fn push(&mut self, x: T) -> usize { self.0.push(x); self.0.len() } }
        pub fn make() -> Stack<i32> { Stack(Vec::new()) }";
    problem(interface, &[("R", "s = make(); s.push(5) -> 1")]).submit("lib.rs", source).expect(&[]);
}

#[test]
fn rust_takes_any_signature_that_fits() {
    // The interface, steps, and the function.
    let functions = [
        (
            "into(x: str, n: int) -> str",
            r#"into("a", 2) -> "aa""#,
            "fn into(x: impl Into<String>, n: u8) -> String { x.into().repeat(n.into()) }",
        ),
        ("half(x: int) -> float", "half(3) -> 1.5", "fn half<T: Into<f64> + Ord>(x: T) -> f64 { x.into() / 2.0 }"),
        ("wide(x: int) -> int", "wide(3) -> 3", "fn wide(x: impl Into<u64>) -> u64 { x.into() }"),
        ("size(x: str) -> int", r#"size("é") -> 2"#, "fn size<S: AsRef<str>>(x: S) -> usize { x.as_ref().len() }"),
        (
            "total(xs: list[int]) -> int",
            "total([1, 2]) -> 3",
            "fn total(xs: impl AsRef<[u32]>) -> u32 { xs.as_ref().iter().sum() }",
        ),
        (
            "join(xs: list[str]) -> str",
            r#"join(["a", ""]) -> "a""#,
            "fn join(xs: &[impl AsRef<str>]) -> String { xs.iter().map(|x| x.as_ref()).collect() }",
        ),
        (
            "evens(xs: list[int]) -> list[int]",
            "evens([4, 1]) -> [4]",
            "fn evens(xs: impl Iterator<Item = i32>) -> impl Iterator<Item = i32> { xs.filter(|x| x % 2 == 0) }",
        ),
        (
            "most(xs: list[int]) -> int | None",
            "most([1, 7]) -> 7",
            "fn most<'a, T: Ord + 'a>(xs: impl IntoIterator<Item = &'a T>) -> Option<&'a T> { xs.into_iter().max() }",
        ),
        (
            "count(xs: set[str]) -> int",
            r#"count({"a"}) -> 1"#,
            "fn count<I>(xs: I) -> usize where I: IntoIterator, I::Item: AsRef<str> { xs.into_iter().count() }",
        ),
        (
            "drain(xs: list[int]) -> int",
            "drain([1, 2]) -> 3",
            "fn drain(xs: &mut dyn Iterator<Item = u8>) -> u8 { xs.sum() }",
        ),
        (
            "split(x: str) -> list[str]",
            r#"split("a b") -> ["a", "b"]"#,
            "fn split<'a>(x: &'a str) -> Box<dyn Iterator<Item = &'a str> + 'a> { Box::new(x.split(' ')) }",
        ),
        (
            "letters(x: str) -> set[str]",
            r#"letters("ab") -> {"b", "a"}"#,
            "fn letters(x: &str) -> std::str::Chars<'_> { x.chars() }",
        ),
        (
            "flip(d: dict[str, int]) -> dict[int, str]",
            r#"flip({"a": 1}) -> {1: "a"}; flip({"a": 1})[1] -> "a""#,
            "fn flip<K, V>(d: impl IntoIterator<Item = (K, V)>) -> impl Iterator<Item = (V, K)> { d.into_iter().map(|(k, v)| (v, k)) }",
        ),
        (
            "keys(d: dict[str, float]) -> list[str]",
            r#"keys({"a": 1.0}) -> ["a"]"#,
            "fn keys<K: Clone, V>(d: &BTreeMap<K, V>) -> Vec<K> { d.keys().cloned().collect() }",
        ),
        (
            "parse(x: str) -> list[float]",
            r#"parse("1.5") -> [1.5]; parse("x") -> raises(ValueError)"#,
            "fn parse<T: std::str::FromStr>(x: &str) -> Result<Vec<T>, T::Err> { Ok(vec![x.parse()?]) }",
        ),
        (
            "either(a: str | None, b: int | None) -> str",
            r#"either("a", None) -> "a"; either(None, 2) -> "2""#,
            "fn either(a: Option<&str>, b: Option<&i64>) -> Cow<'static, str> { a.map_or_else(|| b.unwrap().to_string(), String::from).into() }",
        ),
        (
            "maybe(a: int | None) -> bool",
            "maybe(1) -> True; maybe(None) -> False",
            "fn maybe(a: impl Into<Option<u8>>) -> bool { a.into().is_some() }",
        ),
        (
            "heap(xs: list[int]) -> list[int]",
            "heap([2, 3, 1]) -> [1, 2, 3]",
            "fn heap(xs: BinaryHeap<i32>) -> LinkedList<i32> { xs.into_sorted_vec().into_iter().collect() }",
        ),
        (
            "boxed(xs: list[str]) -> list[str]",
            r#"boxed(["a"]) -> ["a"]"#,
            "fn boxed(xs: Box<[Arc<str>]>) -> Arc<[Arc<str>]> { xs.into() }",
        ),
        ("rows(g: list[list[int]]) -> int", "rows([[1], [2, 3]]) -> 2", "fn rows(g: &[&[i8]]) -> usize { g[1].len() }"),
        ("shown(x: int) -> str", r#"shown(-5) -> "-5""#, "fn shown(x: impl Display) -> impl Display { x }"),
        (
            "grow(xs: list[int]) -> None",
            "xs = [1]; grow(xs) -> raises(ValueError); xs -> [1, 0]; len(xs) -> 2",
            "fn grow<T: Default>(xs: &mut VecDeque<T>) { xs.push_back(T::default()); panic!() }",
        ),
        (
            "made(x: str) -> str",
            r#"made("a") -> "a""#,
            "macro_rules! make { ($f:ident) => { fn $f(x: impl ToString) -> String { x.to_string() } } } make!(made);",
        ),
        (
            "upto(n: int) -> list[int] | None",
            "upto(2) -> [0, 1]",
            "fn upto(n: u8) -> Option<impl Iterator<Item = u8>> { Some(0..n) }",
        ),
        (
            "chars(x: str) -> int",
            r#"chars("ab") -> 2"#,
            "fn chars(x: impl Iterator<Item = char>) -> usize { x.count() }",
        ),
        (
            "own(n: int) -> int",
            "own(2) -> 2",
            "trait Own { fn own(self) -> u32; } impl Own for u32 { fn own(self) -> u32 { self } } fn own(n: impl Own) -> u32 { n.own() }",
        ),
        ("main(x: float) -> float", "main(-1e300) -> -1e300", "const fn main(x: f64) -> f64 { x }"),
    ];
    let interface: String = functions.iter().map(|(declared, ..)| format!("def {declared}\n")).collect();
    let rules = functions.map(|(declared, steps, _)| (declared.split('(').next().unwrap(), steps));
    let source = functions.map(|(.., source)| source).join("\n");
    let imports = "use std::{borrow::Cow, collections::*, fmt::Display, sync::Arc};";
    problem(&interface, &rules).submit("main.rs", &format!("{imports}\n{source}")).expect(&[]);
}

#[test]
fn rust_takes_builders_and_methods_from_traits() {
    let interface = "
        class Sum:
            def add(self, n: int) -> Sum
            def bump(self) -> None
            def total(self) -> int
    ";
    let steps = "s = Sum(); s.add(1).add(2).total() -> 3; s.bump() -> None; s.add(3); s.total() -> 7";
    let course = problem(interface, &[("R", steps)]);
    for source in [
        "#[derive(Default)] struct Sum(u8); impl Sum {
            fn add(&mut self, n: u8) -> &mut Self { self.0 += n; self }
            fn bump(&mut self) -> Result<&Sum, String> { self.0 += 1; Ok(self) }
            fn total(&self) -> u8 { self.0 } }",
        "#[derive(Clone, Default)] struct Sum(u8); impl Sum {
            fn add(mut self, n: u8) -> Self { self.0 += n; self }
            fn bump(self) -> Self { Sum(self.0 + 1) }
            fn total(self) -> u8 { self.0 } }",
        "struct Sum(u8); impl Sum {
            fn new() -> Result<Self, Box<dyn std::error::Error>> { Ok(Sum(0)) }
            fn add(mut self, n: u8) -> Result<Self, &'static str> { self.0 += n; Ok(self) }
            fn bump(&mut self) { self.0 += 1 }
            fn total(&self) -> u8 { self.0 } }",
        "mod a { pub mod b { pub trait Adds { fn new() -> Self; fn add(&mut self, n: u8) -> &Self; fn bump(&mut self) { self.add(1); } } } }
         pub struct Inner(u8); type Sum = Inner;
         impl a::b::Adds for Inner { fn new() -> Self { Inner(0) } fn add(&mut self, n: u8) -> &Self { self.0 += n; self } }
         impl Inner { fn total(&self) -> u8 { self.0 } }",
    ] {
        course.submit("lib.rs", source).expect(&[]);
    }

    let interface = "
        class V:
            x: int
            def __init__(self, x: int)
            def add(self, other: V) -> V
            def min(self) -> int
            def __len__(self) -> int
            def __getitem__(self, at: int) -> int
            def view(self) -> View
        class View:
            def peek(self) -> int
    ";
    let source = "
        use std::ops::{Add, Deref, Index};
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord)] struct V { x: i32, all: Vec<i32> }
        impl V { fn new(x: i32) -> V { V { x, all: vec![x] } } fn min(&self) -> i32 { self.x } fn view(&self) -> View<'_> { View(self) } }
        impl Add for V { type Output = V; fn add(mut self, other: V) -> V { self.x += other.x; self } }
        impl Deref for V { type Target = [i32]; fn deref(&self) -> &[i32] { &self.all } }
        struct View<'a>(&'a V);
        impl View<'_> { fn peek(&self) -> i32 { self.0.x } }
    ";
    let steps = "v = V(1); v.add(V(2)).x -> 3; v.x -> 1; v.min() -> 1; len(v) -> 1; v[0] -> 1; v.view().peek() -> 1";
    problem(interface, &[("R", steps)]).submit("lib.rs", source).expect(&[]);
}

#[test]
fn rust_makes_an_instance_by_a_new_that_is_out_of_sight_and_otherwise_by_default() {
    let course = problem("class Dial:\n    def read(self) -> int", &[("R", "Dial().read() -> 1")]);
    let dial = "#[derive(Default)] struct Dial(u8); impl Dial { fn read(&self) -> u8 { self.0 } }";
    for maker in [
        "macro_rules! make { ($name:ident) => { impl Dial { fn $name() -> Dial { Dial(1) } } } } make!(new);",
        "type Knob = Dial; impl Knob { fn new() -> Dial { Dial(1) } }",
        "const _: () = { impl Dial { fn new() -> Dial { Dial(1) } } };",
    ] {
        course.submit("lib.rs", &format!("{dial} {maker}")).expect(&[]);
    }
    course.submit("lib.rs", &dial.replace("self.0", "self.0 + 1")).expect(&[]);
}
