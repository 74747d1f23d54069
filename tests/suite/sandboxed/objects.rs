//! Objects, linked lists and trees, in Python and JavaScript.

use crate::course::{Course, one_rule};

const WRONG: &[(&str, &str)] = &[("R", "wrong-answer")];
const INTERFACE: &str = "languages: [python, javascript]
interface: |
  @dataclass
  class Point:
      x: int
      y_pos: int
  @dataclass
  class Node:
      value: int
      next: Node | None
  @dataclass
  class Tree:
      value: int
      left: Tree | None
      right: Tree | None
  def f(it)
";
const PYTHON: &str = "
class Point:
    def __init__(self, x, y): self.x, self.y_pos, self.extra = x, y, object()
    def __eq__(self, other): return True
class Node:
    def __init__(self, value): self.value, self.next = value, None
class Tree:
    def __init__(self, value, left, right): self.value, self.left, self.right = value, left, right
def f(it):
    BODY
    return it";
const JAVASCRIPT: &str = "
class Point { constructor(x, y) { this.x = x; this.yPos = y; this.extra = Symbol(); } }
class Node { constructor(value) { this.value = value; this.next = null; } }
class Tree { constructor(value, left, right) { Object.assign(this, { value, left, right }); } }
function f(it) { BODY; return it; }";

/// `f` passes while it only returns its argument. Each mistake is a statement of both languages, and what is said of it.
fn judges(steps: &str, mistakes: &[(&str, &str)]) {
    let course = Course::new(&format!("{INTERFACE}{}", one_rule(steps)));
    for (file, source) in [("main.py", PYTHON), ("main.js", JAVASCRIPT)] {
        course.submit(file, &source.replace("BODY", "0")).expect(&[]);
        for (statement, words) in mistakes {
            course.submit(file, &source.replace("BODY", statement)).expect(WRONG).grade().says(&[words]);
        }
    }
}

#[test]
fn objects_are_compared_by_class_and_fields() {
    let steps = "f(Point(1, 2)) -> Point(1, 2)\nf(Point(3, 4)) -> Point(y_pos=approx(4.1, 0.2))";
    judges(steps, &[("it.x = 5", "The field `x` should be 1, and is 5."), ("it = [1, 2]", "The type should be Point")]);
    judges("f([Point(1, 2)]) -> [Point(x=1)]", &[("it[0].x = it", "`[0].x` should be 1")]);
}

#[test]
fn fields_and_items_can_be_assigned() {
    let steps = "p = Point(1, 2)\np.y_pos = [0, {'a': 0}]\np.y_pos[-1]['a'] = 7\nf(p) -> Point(1, [0, {'a': 7}])";
    judges(steps, &[("it.x = 0", "The first difference is at .x")]);
}

#[test]
fn a_list_that_differs_shows_the_link() {
    judges(
        "f(linked(Node, [1, 2, 3])) -> linked(Node, [1, 2, 3])\nf(linked(Node, [4, 5])).next -> Node(value=5)",
        &[
            ("it.next.value = 9", "At .next there should be a node that holds 2, and there is a node that holds 9."),
            ("it.next = it.next.next", "linked(Node, [1, 3])"),
            ("it.next.next = it", "a cycle: it leads back to the node that holds 1"),
            ("it.next = 7", "which is not a node"),
        ],
    );
}

#[test]
fn a_tree_is_in_level_order() {
    let steps = "f(tree(Tree, [1, 2, None, 3])) -> tree(Tree, [1, 2, None, 3])";
    judges(steps, &[("it.right = it.left", "At .right there should be no node"), ("it.left.left = it", "a cycle")]);
    judges("f(tree(Tree, [])) -> None\nf(None) -> linked(Node, [])", &[]);
}

#[test]
fn a_hundred_thousand_nodes_work() {
    let list = "linked(Node, list(range(100000)))";
    judges(&format!("f({list}) -> {list}"), &[]);
}

#[test]
fn the_reference_answers_with_objects_and_a_check_can_read_them() {
    let course = Course::new(&format!(
        "{INTERFACE}rules:
  - name: R
    generate:
      steps: |
        f(linked(Node, any.list(any.int(0, 9), 0, 5)))
        f(Point(any.int(0, 9), 1))
  - name: S
    cases: {{c: 'f(linked(Node, [1, 2])) -> satisfies(ends_in_two)'}}"
    ));
    course.write(
        "problems/p/checks.py",
        "def ends_in_two(got, given):\n    if got.next.value != given.next.value: return 'No.'",
    );
    course.write("problems/p/reference/main.py", &PYTHON.replace("BODY", "pass"));
    course.submit("main.js", &JAVASCRIPT.replace("BODY", "")).expect(&[]);
    course.run(&["export", "handout", "h"]).exits(0);
    course.submit("main.js", &JAVASCRIPT.replace("BODY", "if (it?.next) it.next.value++"));
    course.expect(&[("R", "wrong-answer"), ("S", "wrong-answer")]).grade().says(&["f(linked(Node, [0, 0]))"]);
    course.run(&["mine", "--problems", "h/problems"]).exits(1);
}

#[test]
fn a_node_that_is_given_by_position_ends_there() {
    judges("f(linked(Node, [1, 2])) -> Node(1, Node(2))", &[("it.next.next = it", "next")]);
}

#[test]
fn a_list_may_end_in_an_empty_of_its_own() {
    let course = Course::new(&format!("{INTERFACE}{}", one_rule("f(linked(Node, [1, 2])) -> linked(Node, [2, 4])")));
    let source = "
        class Node:
            empty = ()
            def __init__(self, value, next=empty): self.value, self.next = value, next
        def f(it): return it if it is Node.empty else Node(2 * it.value, f(it.next))";
    course.expect_python(source, &[]);
}

#[test]
fn a_named_tuple_is_both_an_object_and_a_tuple() {
    let course = Course::new(&format!("{INTERFACE}{}", one_rule("f(0) -> Point(1, 2)\nf(0) -> (1, 2)")));
    course.expect_python(
        "import collections\nPoint = collections.namedtuple('Point', 'x y_pos')\nf = lambda _: Point(1, 2)",
        &[],
    );
}

#[test]
fn a_wrong_shape_is_the_authors_mistake() {
    for (step, words) in [
        ("f(0) -> Point(z=1)", "has no field `z`"),
        ("f(0) -> Point(1, 2, 3)", "has only 2 fields"),
        ("f(linked(Point, [1])) -> 1", "not a class of nodes"),
        ("f(linked(Tree, [1])) -> 1", "use `tree`"),
        ("f(tree(Tree, [1, None, None, 2])) -> 1", "has no parent"),
    ] {
        Course::new(&format!("{INTERFACE}{}", one_rule(step))).run(&["check"]).says(&[words, "problem.yaml:21"]);
    }
}
