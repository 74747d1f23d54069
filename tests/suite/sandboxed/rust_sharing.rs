//! Steps that reach one Rust object in two ways. The conformance suite has what all languages share.

use super::rust::problem;
use crate::course::{failures, owned};

const BANK: &str = "
    class Account:
        def __init__(self)
        def pay(self, amount: int) -> int
    class Bank:
        main: Account
        all: list[Account]
        def __init__(self)
        def add(self, account: Account) -> None
        def vault(self) -> Account
        def total(self) -> int
        def close(self) -> None
    def pay_each(accounts: list[Account]) -> None
";

const BANK_SOURCE: &str = "
    mod bank {
        /* derive */ pub struct Account(i32);
        impl Account {
            pub fn new() -> Account { Account(0) }
            pub fn pay(&mut self, amount: i32) -> i32 { self.0 += amount; self.0 }
        }
        pub struct Bank { main: Account, all: Vec<Account>, vaults: Vec<Account> }
        impl Bank {
            pub fn new() -> Bank { Bank { main: Account(0), all: Vec::new(), vaults: vec![Account(0)] } }
            pub fn main(&self) -> &Account { &self.main }
            pub fn all(&self) -> &[Account] { &self.all }
            pub fn add(&mut self, account: Account) { self.all.push(account) }
            pub fn vault(&mut self) -> &mut Account { &mut self.vaults[0] }
            pub fn total(&self) -> i32 { self.all.iter().chain(&self.vaults).map(|it| it.0).sum::<i32>() + self.main.0 }
            pub fn close(&mut self) { self.vaults = Vec::new() }
        }
        pub fn pay_each(accounts: &mut [Account]) { for it in accounts { it.pay(1); } }
    }
";

#[test]
fn rust_parts_are_changed_where_they_lie_with_no_clone_or_setter() {
    let rules = [
        ("Field", "b = Bank(); m = b.main; m.pay(1); b.main.pay(2) -> 3; b.total() -> 3; m.pay(1) -> 4"),
        ("Item", "b = Bank(); b.add(Account()); a = b.all[0]; b.add(Account()); a.pay(2); b.all[0].pay(1) -> 3"),
        ("Result", "b = Bank(); b.vault().pay(1); v = b.vault(); v.pay(1); b.total() -> 2; v.pay(1); b.total() -> 3"),
        ("List", "a = Account(); a.pay(5); pay_each([a, Account()]); a.pay(0) -> 6"),
    ];
    problem(BANK, &rules).submit("lib.rs", BANK_SOURCE).expect(&[]);
}

#[test]
fn rust_objects_in_a_list_of_borrowed_lists_need_no_clone() {
    let interface = format!("{BANK}    def pay_rows(rows: list[list[Account]]) -> None\n");
    let pay_rows = "pub fn pay_rows(rows: &mut [&mut Vec<Account>]) { for row in rows { pay_each(row) } }";
    let rules = [
        ("Twice", "rows = [[Account()], []]; pay_rows(rows); pay_rows(rows); rows[0][0].pay(0) -> 2"),
        ("Named", "row = [Account()]; pay_rows([row]); pay_rows([row]); row[0].pay(0) -> 2"),
    ];
    let source = BANK_SOURCE.replace("pub fn pay_each", &format!("{pay_rows} pub fn pay_each"));
    problem(&interface, &rules).submit("lib.rs", &source).expect(&[]);
}

#[test]
fn rust_says_what_it_could_not_share() {
    let rules = [
        ("Given", "b = Bank(); a = Account(); b.add(a); a.pay(1); b.total() -> 1"),
        ("Private", "b = Bank(); b.add(Account()); pay_each(b.all); b.total() -> 1"),
        ("Quiet", "b = Bank(); a = Account(); b.add(a); a.pay(1) -> 1 and prints('')"),
        ("Outlived", "b = Bank(); v = b.vault(); v.pay(2); b.close(); v.pay(1) -> 3; b.total() -> 0"),
    ];
    let course = problem(BANK, &rules);
    course.submit("lib.rs", &BANK_SOURCE.replace("/* derive */", "#[derive(Clone)]"));
    let report = course.expect(&[("Given", "wrong-answer"), ("Private", "wrong-answer")]).grade();
    report.says(&["after passing it on", "Rc<RefCell<Account>>", "a copy of `Bank::all`"]).omits(&["now a copy"]);
}

#[test]
fn rust_puts_back_copies_through_setters() {
    let interface = "
        @dataclass
        class Point:
            x: int
            def bump(self) -> None
            def moved(self, by: int) -> None
        class Node:
            value: int
            next: Node | None
        class Grid:
            origin: Point
            marks: dict[str, Point]
            def __init__(self)
            def __getitem__(self, at: int) -> list[int]
            def __setitem__(self, at: int, row: list[int]) -> None
            def mark(self, name: str, like: Point) -> None
        def clear(head: Node | None) -> None
        def double(head: Node | None) -> None
    ";
    let source = "
        use std::{cell::RefCell, collections::HashMap};
        #[derive(Clone, Copy)] struct Point { x: i32 }
        impl Point {
            fn bump(&mut self) { self.x += 1 }
            fn moved(self, by: i32) -> Point { Point { x: self.x + by } }
        }
        struct Node { value: i32, next: Option<Box<Node>> }
        struct Grid { start: Point, marks: RefCell<HashMap<String, Point>>, rows: Vec<Vec<i32>> }
        impl Grid {
            fn new() -> Grid { Grid { start: Point { x: 0 }, marks: RefCell::default(), rows: vec![vec![0, 0]] } }
            fn origin(&self) -> Point { self.start }
            fn set_origin(&mut self, origin: Point) { self.start = origin }
            fn get(&self, at: usize) -> Vec<i32> { self.rows[at].clone() }
            fn set(&mut self, at: usize, row: Vec<i32>) { self.rows[at] = row }
            fn mark(&self, name: String, like: &Point) { self.marks.borrow_mut().insert(name, *like); }
        }
        fn clear(head: &mut Option<Box<Node>>) { *head = None }
        fn double(head: &mut Option<Box<Node>>) { if let Some(it) = head { it.value *= 2; double(&mut it.next) } }
    ";
    let rules = [
        ("Getter", "g = Grid(); g.origin.x = 1; p = g.origin; p.bump(); p.moved(2); g.origin -> Point(4)"),
        ("Index", "g = Grid(); g[0][1] = 5; row = g[0]; row[0] = 4; g[0] -> [4, 5]"),
        (
            "Dict",
            "g = Grid(); g.mark('a', g.origin); p = g.marks['a']; g.mark('b', p); g.mark('c', p); g.mark('d', p); \
             p.moved(3); g.marks['b'].bump(); g.marks -> {'a': Point(3), 'b': Point(1), 'c': Point(0), 'd': Point(0)}",
        ),
        (
            "Two Places",
            "g = Grid(); g.mark('a', Point(1)); p = g.origin; g.marks['a'] = p; p.bump(); g.origin -> Point(1); \
             h = Grid(); marks = g.marks; h.marks = marks; g.mark('b', p); len(g.marks) -> 2",
        ),
        ("Link", "a = linked(Node, [1, 2, 3]); double(a.next); clear(a.next.next); a -> linked(Node, [1, 4])"),
    ];
    problem(interface, &rules).submit("lib.rs", source).expect(&[]);
}

#[test]
fn a_failure_after_a_guess_at_identity_counts_only_if_a_reference_proves_the_guess() {
    let interface = "
        @dataclass
        class Wheel:
            size: int
        class Cart:
            wheel: Wheel
            log: list[int]
            def __init__(self)
            def swap(self) -> None
            def pump(self) -> None
            def spare(self, at: int) -> Wheel
        def turn(wheels: list[Wheel]) -> None
        def wear(wheels: list[Wheel]) -> None
    ";
    let source = "
        #[derive(Clone)] struct Wheel { size: i32 }
        struct Cart { wheel: Wheel, log: Vec<i32>, spares: Vec<Wheel> }
        impl Cart {
            fn new() -> Cart { Cart { wheel: Wheel { size: 1 }, log: vec![1], spares: vec![Wheel { size: 5 }] } }
            fn swap(&mut self) { self.wheel = Wheel { size: 9 }; self.log = Vec::new() }
            fn pump(&mut self) { self.wheel.size += 1; self.spares[0].size += 1 }
            fn spare(&self, at: usize) -> &Wheel { &self.spares[at] }
        }
        fn turn(wheels: &mut Vec<Wheel>) { wheels.reverse(); wheels.iter_mut().for_each(|it| it.size *= 10) }
        fn wear(wheels: &mut Vec<Wheel>) { wheels.retain_mut(|it| { it.size -= 10; it.size > 0 }) }
    ";
    let guessed = [
        ("Replaced", "c = Cart(); w = c.wheel; c.swap(); w.size -> 1"),
        ("Replaced List", "c = Cart(); log = c.log; c.swap(); log -> [1]"),
        ("Lent", "c = Cart(); w = c.spare(0); c.pump(); c.pump(); w.size -> 7"),
        ("Turned", "a = Wheel(1); all = [a, Wheel(2), Wheel(3)]; turn(all); a.size -> 10"),
        ("Worn", "a = Wheel(15); all = [Wheel(2), a]; wear(all); a.size -> 5"),
    ];
    let sure = [
        ("Sure", "c = Cart(); w = c.wheel; c.pump(); c.wheel.size -> 3"),
        ("Changed", "c = Cart(); w = c.wheel; c.pump(); w.size -> 2"),
    ];
    let course = problem(interface, &[&guessed[..], &sure].concat());
    let failing =
        |verdict| owned(&[&guessed.map(|(name, _)| (name, verdict))[..], &[("Sure", "wrong-answer")]].concat());
    let run = course.submit("lib.rs", source).json();
    assert_eq!(failures(&run.says(&["cannot be sure which object"]).result()), failing("ungraded"));
    course.write("problems/p/reference/main.rs", source);
    assert_eq!(failures(&course.json().result()), failing("wrong-answer"));
}

#[test]
fn to_follow_objects_that_look_alike_is_a_guess_too() {
    let interface = "
        class Account:
            def __init__(self)
            def pay(self, amount: int) -> int
        class Bank:
            main: Account
            all: list[Account]
            def __init__(self)
            def renew(self) -> None
            def size(self) -> int
        def flip(accounts: list[Account]) -> None
    ";
    let source = "
        #[derive(Default)] struct Account(i32);
        impl Account { fn pay(&mut self, amount: i32) -> i32 { self.0 += amount; self.0 } }
        struct Bank { main: Account, all: Vec<Account> }
        impl Bank {
            fn new() -> Bank { Bank { main: Account(0), all: vec![Account(0), Account(0)] } }
            fn renew(&mut self) { self.main = Account(0); self.all.reverse() }
            fn size(&self) -> usize { self.all.len() }
        }
        fn flip(accounts: &mut [Account]) { accounts.reverse() }
    ";
    let rules = [
        ("Argument", "a = Account(); a.pay(5); flip([a, Account()]); a.pay(0) -> 5"),
        ("Field", "b = Bank(); m = b.main; m.pay(2); b.renew(); m.pay(0) -> 2"),
        ("Item", "b = Bank(); a = b.all[0]; a.pay(2); b.renew(); a.pay(0) -> 2"),
        ("Sure", "b = Bank(); m = b.main; b.size(); m.pay(1) -> 2"),
    ];
    let failed = [("Argument", "ungraded"), ("Field", "ungraded"), ("Item", "ungraded"), ("Sure", "wrong-answer")];
    assert_eq!(failures(&problem(interface, &rules).submit("lib.rs", source).json().result()), owned(&failed));
}

#[test]
fn a_reference_into_an_argument_outlasts_the_call() {
    let interface = "class Node:\n    value: int\n    next: Node | None\ndef last(head: Node | None) -> Node | None";
    let boxed = "
        struct Node { value: i64, next: Option<Box<Node>> }
        fn last(head: Option<&Box<Node>>) -> Option<&Node> { last(head?.next.as_ref()).or(head.map(|it| &**it)) }
    ";
    let rules = [
        ("Written Out", "last(linked(Node, [1, 2, 3])) -> linked(Node, [3])"),
        ("Named", "h = linked(Node, [1, 2, 3]); t = last(h); last(linked(Node, [7, 8, 9])); t.value -> 3"),
    ];
    let course = problem(interface, &rules);
    course.submit("lib.rs", boxed).expect(&[]);
    course.submit("lib.rs", &boxed.replace("Box", "std::rc::Rc")).expect(&[]);
}

#[test]
fn rust_reads_back_mutable_references_inside_an_argument() {
    let interface = "
        class Tab:
            def __init__(self)
            def add(self, n: int) -> int
        class Log:
            def __init__(self)
            def note(self, word: str, rows: list[list[int]]) -> None
        def grow(rows: list[list[int]]) -> None
        def turn(rows: list[list[int]]) -> None
        def sort(rows: list[list[int]]) -> None
        def bump(numbers: list[int]) -> None
        def file(rows: dict[str, list[int] | None]) -> None
        def pair(both: tuple[list[int], Tab, list[int]]) -> None
        def charge(tabs: list[Tab]) -> None
    ";
    let source = "
        struct Tab(i32);
        impl Tab { fn new() -> Tab { Tab(0) } fn add(&mut self, n: i32) -> i32 { self.0 += n; self.0 } }
        #[derive(Default)] struct Log(&'static str);
        impl Log { fn note(&mut self, word: &'static str, rows: Vec<&mut Vec<i32>>) { self.0 = word; grow(rows) } }
        fn grow(rows: Vec<&mut Vec<i32>>) { for row in rows { row.push(row.len() as i32) } }
        fn turn(rows: &mut Vec<&mut Vec<i32>>) { rows[0].push(7); rows[1].push(8); rows.reverse(); rows.pop(); }
        fn sort(rows: Vec<&mut [i32]>) { for row in rows { row.sort() } }
        fn bump(numbers: Vec<&mut i32>) { for n in numbers { *n += 1 } }
        fn file(rows: std::collections::HashMap<&str, Option<&mut Vec<i32>>>) { for row in rows.into_values().flatten() { row.push(0) } }
        fn pair(both: (&mut Vec<i32>, &mut Tab, Vec<i32>)) { both.0.push(both.1.add(2)) }
        fn charge(tabs: &mut [&mut Tab]) { tabs[0].add(1); tabs[1].add(2); tabs.swap(0, 1) }
    ";
    let rules = [
        ("Whole", "rows = [[5], [], [6, 7]]; grow(rows); rows -> [[5, 1], [0], [6, 7, 2]]"),
        ("Named", "a = [5]; b = []; grow([a, b]); a -> [5, 1]; b -> [0]"),
        ("Empty", "rows = []; grow(rows); rows -> []"),
        ("Both", "a = [1]; b = [2]; r = [a, b]; turn(r); r -> [[2, 8]]; a -> [1, 7]; r[0][0] = 3; b -> [3, 8]"),
        ("Slices", "rows = [[2, 1], [4, 3]]; sort(rows); rows -> [[1, 2], [3, 4]]"),
        ("Numbers", "xs = [1, 2]; bump(xs); xs -> [2, 3]"),
        ("Dict", r#"d = {"a": [1], "b": None}; file(d); d -> {"a": [1, 0], "b": None}"#),
        ("Tuple", "a = []; t = Tab(); p = (a, t, [9]); pair(p); a -> [2]; t.add(0) -> 2; p[2] -> [9]"),
        ("Objects", "a = Tab(); b = Tab(); ts = [a, b]; charge(ts); a.add(0) -> 1; ts[0].add(1) -> 3; b.add(0) -> 3"),
        ("Beside A Kept One", r#"rows = [[], [4]]; Log().note("a", rows); rows -> [[0], [4, 1]]"#),
    ];
    let course = problem(interface, &rules);
    course.submit("lib.rs", source).expect(&[]);
    course.submit("lib.rs", &source.replace("row.sort()", "row.to_vec().sort()")).expect(&[("Slices", "wrong-answer")]);
}
