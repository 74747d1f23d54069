//! Objects, linked lists, trees, assignment and command lines, in Rust.

use super::rust::problem;
use crate::course::Course;

const SHAPES: &str = "
    @dataclass
    class Point:
        x: int
        y: int
        def plus(self, other: Point) -> Point
    @dataclass
    class Arrow:
        tail: Point
        head: Point | None
    class Path:
        start: Point
        stops: list[Point]
        def __init__(self, start: Point)
        def add(self, stop: Point) -> None
        def last(self) -> Point | None
        def __setitem__(self, at: int, stop: Point) -> None
    def middle(a: Point, b: Point) -> Point
    def leftmost(points: list[Point]) -> Point | None
    def named(p: Point) -> dict[str, tuple[int, Point]]
    def shift(points: list[Point]) -> None
    def one() -> int
";

const SHAPE_RULES: [(&str, &str); 7] = [
    ("Arrow", "a = Arrow(Point(0, 1), Point(2, 3)); a.head.x = 4; a -> Arrow(Point(0, 1), Point(4, 3))"),
    (
        "Middle",
        "a = Point(0, 0); middle(a, Point(2, 4)) -> Point(1, 2); middle(a, a) -> Point(y=0); a.plus(Point(1, 1)).x -> 1; a.x -> 0",
    ),
    (
        "Nested",
        "leftmost([Point(3, 0), Point(1, 5)]) -> Point(1, 5); leftmost([]) -> None; \
         named(Point(1, 2)) -> {'p': (1, Point(1, 2))}; ps = [Point(1, 1)]; shift(ps); leftmost(ps).x -> 2; \
         ps -> [Point(2, 1)]",
    ),
    (
        "Path",
        "p = Path(Point(0, 1)); p.add(Point(2, 3)); p.last() -> Point(2, 3); p -> Path(Point(0, 1), [Point(2, 3)])",
    ),
    (
        "Fields",
        "p = Path(Point(0, 1)); p.add(Point(2, 3)); p.start.x = 7; p.stops[0].y = 8; p -> Path(Point(7, 1), [Point(2, 8)]); \
         p.stops[-1] = Point(4, 4); p.last() -> Point(4, 4); p[0] = Point(5, 5); p.stops -> [Point(5, 5)]",
    ),
    (
        "Items",
        "xs = [[1], [2]]; xs[1][0] = 3; xs -> [[1], [3]]; d = {'a': 1}; d['a'] = 2; d['k'] = 3; d -> {'a': 2, 'k': 3}",
    ),
    ("One", "one() -> 1"),
];

const SHAPES_SOURCE: &str = r#"
    use std::collections::HashMap;
    pub struct Point { pub x: i32, pub y: i32 }
    impl Point { pub fn plus(self, other: Point) -> Point { Point { x: self.x + other.x, y: self.y + other.y } } }
    pub struct Arrow { pub tail: Point, pub head: Option<Box<Point>> }
    pub struct Path { pub start: Point, pub stops: Vec<Point>, added: usize }
    impl Path {
        pub fn new(start: Point) -> Path { Path { start, stops: Vec::new(), added: 0 } }
        pub fn add(&mut self, stop: Point) { self.stops.push(stop); self.added += 1 }
        pub fn last(&self) -> Option<&Point> { self.stops.get(self.added - 1) }
        pub fn set(&mut self, at: usize, stop: Point) { self.stops[at] = stop }
    }
    pub fn middle(a: Point, b: Point) -> Point { Point { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 } }
    pub fn leftmost(points: &[Point]) -> Option<&Point> { points.iter().min_by_key(|p| p.x) }
    pub fn named(p: &Point) -> HashMap<&str, (u8, &Point)> { HashMap::from([("p", (1, p))]) }
    pub fn shift(points: &mut Vec<Point>) { for p in points { p.x += 1 } }
    pub fn one() -> u8 { 1 }
"#;

#[test]
fn rust_objects_go_in_and_out_and_are_assigned_to() {
    let course = problem(SHAPES, &SHAPE_RULES);
    course.submit("lib.rs", SHAPES_SOURCE).expect(&[]);
    let wrong = SHAPES_SOURCE.replace("(a.y + b.y) / 2", "a.y + b.y");
    course.submit("lib.rs", &wrong).expect(&[("Middle", "wrong-answer")]).grade().says(&["Point(x=1, y=4)"]);
}

#[test]
fn rust_objects_are_read_by_getters_and_kept_whole() {
    let interface = "
        class Account:
            name: str
            def __init__(self, name: str)
            def visit(self) -> int
        class Token:
            text: str
        def open_all(names: list[str]) -> list[Account]
        def visits(accounts: list[Account]) -> int
        def split(text: str) -> list[Token]
    ";
    let rules = [
        (
            "Accounts",
            "all = open_all(['a']); all[0].visit(); visits(all) -> 1; all[0].visit() -> 2; all -> [Account('a')]",
        ),
        ("Setter", "a = Account('a'); a.name = 'b'; a -> Account('b')"),
        ("Tokens", "split('a b') -> [Token('a'), Token('b')]"),
    ];
    let source = "
        mod bank {
            pub struct Account { name: String, visits: u8 }
            impl Account {
                pub fn new(name: &str) -> Self { Account { name: name.into(), visits: 0 } }
                pub fn name(&self) -> &str { &self.name }
                pub fn set_name(&mut self, name: &str) { self.name = name.into() }
                pub fn visit(&mut self) -> u8 { self.visits += 1; self.visits }
            }
            pub fn visits(accounts: &[Account]) -> u8 { accounts.iter().map(|it| it.visits).sum() }
        }
        fn open_all(names: &[&str]) -> Vec<bank::Account> { names.iter().map(|it| bank::Account::new(it)).collect() }
        struct Token<'a> { text: &'a str }
        fn split(text: &str) -> impl Iterator<Item = Token<'_>> { text.split(' ').map(|text| Token { text }) }
    ";
    problem(interface, &rules).submit("lib.rs", source).expect(&[]);
}

const LIST: &str = r#"
    class Node:
        value: int
        next: "Node | None"
    def push(head: Optional["Node"], value: int) -> Node | None
    def total(head: Node | None) -> int
    def behead(head: Node | None) -> None
    def first(head: Node) -> int
    def one() -> int
"#;

const LIST_RULES: [(&str, &str); 4] = [
    (
        "Passed On",
        "a = push(None, 1); a = push(a, 2); total(a) -> 3; first(a) -> 2; a.next.value -> 1; a.next.value = 5; \
         a -> linked(Node, [2, 5]); behead(a); a -> linked(Node, [2]); a.next -> None",
    ),
    (
        "Written Out",
        "a = linked(Node, [1, 2, 3]); behead(a); total(a) -> 4; total(None) -> 0; a -> linked(Node, [1, 3])",
    ),
    ("Long", "push(linked(Node, list(range(1, 100000))), 0) -> linked(Node, list(range(100000)))"),
    ("One", "one() -> 1"),
];

const BOXED: &str = "
    #[derive(Clone)] pub struct Node { pub value: i64, pub next: Option<Box<Node>> }
    pub fn push(next: Option<Box<Node>>, value: i64) -> Option<Box<Node>> { Some(Box::new(Node { value, next })) }
    pub fn total(head: &Option<Box<Node>>) -> i64 { head.as_ref().map_or(0, |it| it.value + total(&it.next)) }
    pub fn behead(head: &mut Option<Box<Node>>) { let it = head.as_mut().unwrap(); it.next = it.next.take().unwrap().next }
    pub fn first(head: Box<Node>) -> i64 { head.value }
    pub fn one() -> u8 { 1 }
";

#[test]
fn rust_lists_may_be_linked_in_any_usual_way() {
    let generic = "
        type Link<T> = Option<Box<Node<T>>>;
        struct Node<T> { value: T, next: Link<T> }
        fn push<T>(next: Link<T>, value: T) -> Node<T> { Node { value, next } }
        fn total(head: Option<&Node<i32>>) -> i32 { head.map_or(0, |it| it.value + total(it.next.as_deref())) }
        fn behead<T>(head: Option<&mut Node<T>>) { let it = head.unwrap(); it.next = it.next.take().unwrap().next }
        fn first<T: Copy>(head: &Node<T>) -> T { head.value }
        fn one() -> u8 { 1 }
    ";
    let in_cells = "
        use std::{cell::RefCell, rc::Rc};
        type Shared = Rc<RefCell<Node>>;
        struct Node { value: i32, next: Option<Shared>, marked: bool }
        impl Node { fn new(value: i32) -> Node { Node { value, next: None, marked: false } } }
        fn push(next: Option<Shared>, value: i32) -> Shared { Rc::new(RefCell::new(Node { next, ..Node::new(value) })) }
        fn total(head: Option<Shared>) -> i32 { head.map_or(0, |it| it.borrow().value + total(it.borrow().next.clone())) }
        fn behead(head: Option<Shared>) {
            let head = head.unwrap();
            let second = Rc::try_unwrap(head.borrow_mut().next.take().unwrap()).ok().unwrap();
            head.borrow_mut().next = second.into_inner().next;
        }
        fn first(head: &Shared) -> i32 { head.borrow().value }
        fn one() -> u8 { 1 }
    ";
    let persistent = "
        use std::rc::Rc;
        struct Node { value: u32, next: Option<Rc<Node>> }
        fn push(next: &Option<Rc<Node>>, value: u32) -> Rc<Node> { Rc::new(Node { value, next: next.clone() }) }
        fn total(head: Option<&Rc<Node>>) -> u32 { head.map_or(0, |it| it.value + total(it.next.as_ref())) }
        fn behead(head: &mut Option<Rc<Node>>) {
            let it = head.take().unwrap();
            *head = Some(push(&it.next.as_ref().unwrap().next, it.value));
        }
        fn first(head: Node) -> u32 { head.value }
        fn one() -> u8 { 1 }
    ";
    let course = problem(LIST, &LIST_RULES);
    for source in [BOXED, generic, in_cells, persistent] {
        course.submit("lib.rs", source).expect(&[]);
    }
}

#[test]
fn rust_nodes_keep_fields_of_their_own() {
    let source = "
        #[derive(Clone)] struct Node { value: i64, next: Option<Box<Node>>, total: i64 }
        fn push(next: Option<Box<Node>>, value: i64) -> Node {
            Node { value, total: value + next.as_ref().map_or(0, |it| it.total), next }
        }
        fn total(head: Option<Box<Node>>) -> i64 { head.map_or(0, |it| it.total) }
    ";
    let steps = "a = push(push(push(None, 1), 2), 3); total(a) -> 6; total(a.next) -> 3; a -> linked(Node, [3, 2, 1])";
    problem(LIST, &[("R", steps)]).submit("lib.rs", source).expect(&[]);
}

#[test]
fn rust_says_which_struct_does_not_fit() {
    let course = problem(LIST, &LIST_RULES);
    let failed = [("Passed On", "error"), ("Written Out", "error"), ("Long", "error")];
    let misnamed = course.submit("lib.rs", &BOXED.replace("next", "rest")).expect(&failed).grade();
    misnamed.says(&["`Node` does not fit", "struct Node { value: i64, next: Option<Box<Node>> }"]);
    let private = format!("mod list {{ {} }}", BOXED.replace("pub next", "next"));
    course.submit("lib.rs", &private).expect(&failed).grade().says(&["`Node::next` is private"]);
    for source in ["pub fn one() -> u8 { 1 }", "type Node = Vec<i64>; pub fn one() -> u8 { 1 }"] {
        course.submit("lib.rs", source).expect(&failed);
    }
}

const FAMILY: &str = "
    class Tree:
        value: int
        left: Tree | None
        right: Tree | None
        parent: Tree | None
    class Person:
        name: str
        friends: list[Person]
    def mirror(root: Tree | None) -> Tree | None
    def loner() -> Person
";

#[test]
fn rust_sends_back_links_and_cycles() {
    let rules = [
        ("Mirror", "mirror(tree(Tree, [1, 2, None, 3])) -> tree(Tree, [1, None, 2, None, 3])"),
        ("Friends", "loner() -> Person('a', [])"),
    ];
    let source = r#"
        use std::{cell::RefCell, rc::{Rc, Weak}};
        type Link = Option<Rc<RefCell<Tree>>>;
        struct Tree { value: i32, left: Link, right: Link, parent: Option<Weak<RefCell<Tree>>> }
        fn mirror(root: Link) -> Link {
            if let Some(node) = &root {
                let it = &mut *node.borrow_mut();
                (it.left, it.right) = (mirror(it.right.take()), mirror(it.left.take()));
                /* tree */
            }
            root
        }
        struct Person { name: String, friends: RefCell<Vec<Rc<Person>>> }
        fn loner() -> Rc<Person> { let it = Rc::new(Person { name: "a".into(), friends: RefCell::default() }); /* person */ it }
    "#;
    let course = problem(FAMILY, &rules);
    course.submit("lib.rs", source).expect(&[]);
    let cyclic = source
        .replace("/* tree */", "it.right.get_or_insert(node.clone());")
        .replace("/* person */", "it.friends.borrow_mut().push(it.clone());");
    let failed = [("Mirror", "wrong-answer"), ("Friends", "wrong-answer")];
    course.submit("lib.rs", &cyclic).expect(&failed).grade().says(&["a cycle, back to 3", "[<a cycle>]"]);
}

#[test]
fn rusts_starter_compiles_with_objects_and_nodes() {
    let interface: String = [SHAPES, LIST, FAMILY].map(textwrap::dedent).concat();
    let rules = [
        ("A", "middle(Point(0, 0), Point(2, 4)) -> Point(1, 2)"),
        ("B", "total(linked(Node, [1, 2])) -> 3"),
        ("C", "mirror(tree(Tree, [1, 2])) -> None"),
    ];
    let course = problem(&interface, &rules);
    course.run(&["start", "p", "mine"]).exits(0);
    course.expect(&[("A", "error"), ("B", "error"), ("C", "error")]).grade().omits(&["does not", "cannot hold"]);
}

#[test]
fn rust_answers_for_generated_trees_and_is_shrunk() {
    let course = Course::new(
        "
        languages: [rust]
        interface: |
          class Tree:
              value: int
              left: Tree | None
              right: Tree | None
          def insert(root: Tree | None, value: int) -> Tree | None
        rules:
          - name: R
            setup: root = tree(Tree, [0])
            generate:
              cases: 5
              repeat: 10
              steps: |
                root = insert(root, any.int(-9, 9))
                root
          - name: Twice
            twice: true
            cases:
              c: insert(tree(Tree, [0]), 0) -> reference
        ",
    );
    let source = "
        struct Tree { value: i8, left: Option<Box<Tree>>, right: Option<Box<Tree>> }
        fn insert(tree: Option<Box<Tree>>, value: i8) -> Option<Box<Tree>> {
            let Some(mut it) = tree else { return Some(Box::new(Tree { value, left: None, right: None })) };
            if value < it.value { it.left = insert(it.left, value) } else { it.right = insert(it.right, value) }
            Some(it)
        }
    ";
    course.write("problems/p/reference/main.rs", source).submit("lib.rs", source).expect(&[]);
    let wrong = source.replace("value < it.value", "value > it.value");
    course.submit("lib.rs", &wrong).expect(&[("R", "wrong-answer")]).grade().says(&["tree(Tree, [0, "]);
}

#[test]
fn rust_programs_have_arguments_files_and_a_status() {
    let course = Course::new(
        r#"
        languages: [rust]
        interface: |
          class Row:
              text: str
          def rows(path: str) -> list[Row]
        rules:
          - name: R
            cases:
              args: {args: [echo, "a b", "", é], stdout: '["a b", "", "é"]'}
              files: {args: [copy], files: {data/in.txt: "a\nb"}, writes: {out.txt: ab}}
              code: {args: [code], exit: 3}
              exit: {args: [exit], exit: 4, stdout: bye}
              error: {args: [error], exit: 1, stderr: 'Error: "no"'}
              panic: {args: [], exit: 101, stderr: {contains: Usage}}
              beside steps:
                files: {in.txt: c}
                steps: rows("in.txt") -> [Row("c")]
                writes: {last.txt: in.txt}
        "#,
    );
    let library = r#"
        pub struct Row { pub text: String }
        pub fn rows(path: &str) -> Vec<Row> {
            std::fs::write("last.txt", path).unwrap();
            std::fs::read_to_string(path).unwrap().lines().map(|text| Row { text: text.into() }).collect()
        }
    "#;
    let main = r#"
        use std::process::ExitCode;
        fn main() -> Result<ExitCode, String> {
            let args: Vec<String> = std::env::args().collect();
            match args.get(1).expect("Usage").as_str() {
                "echo" => println!("{:?}", &args[2..]),
                "copy" => std::fs::write("out.txt", lab::rows("data/in.txt").into_iter().map(|it| it.text).collect::<String>()).unwrap(),
                "code" => return Ok(ExitCode::from(3)),
                "exit" => { print!("bye"); std::process::exit(4) }
                _ => return Err("no".into()),
            }
            Ok(ExitCode::SUCCESS)
        }
    "#;
    course.submit("main.rs", &format!("{main} mod lab {{ {library} }}")).expect(&[]);
    course.submit("src/main.rs", main).write("mine/p/src/lib.rs", library);
    course.write("mine/p/Cargo.toml", "[package]\nname = \"lab\"").write("mine/p/data/in.txt", "stale").expect(&[]);
    course.write("mine/p/out.txt", "ab").write("mine/p/src/main.rs", &main.replace("out.txt", "other.txt"));
    course.expect(&[("R", "wrong-answer")]);
}

#[test]
fn a_class_of_fields_alone_is_made_from_them_and_a_literal_list_can_be_read() {
    let interface = "class P:\n    x: int\nclass Node:\n    value: int\n    next: Node | None\ndef f(p: P) -> int";
    let source = "pub struct P { pub x: i64 } pub struct Node { pub value: i64, pub next: Option<Box<Node>> }
        pub fn f(p: P) -> i64 { p.x }";
    let steps = "f(P(3)) -> 3; h = linked(Node, [1, 2]); h.next.value = 9; h.value -> 1; h -> linked(Node, [1, 9])";
    problem(interface, &[("R", steps)]).submit("lib.rs", source).expect(&[]);
}
