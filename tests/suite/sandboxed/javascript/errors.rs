//! Which errors count as the expected one.

use serde_json::json;

use super::courses::rules;

#[test]
fn only_what_javascript_code_throws_is_the_expected_error() {
    let deliberate = [
        "throw new TypeError('x');",
        "throw 'x';",
        "class Own extends RangeError {} throw new Own();",
        "throw new ReferenceError('x is not defined');",
        "require('assert')(false);",
        "return Promise.reject(Error('x'));",
        "try { null.x; } catch (error) { throw new Error('x', { cause: error }); }",
    ];
    // Each with its counterpart.
    let accidents = [
        ("[][0].x;", "TypeError"),
        ("try { null.x; } catch (error) { console.error(error); throw error; }", "TypeError"),
        ("return (async () => null.x)().catch((error) => Promise.reject(error));", "TypeError"),
        ("[].reduce(Math.max);", "TypeError"),
        ("try { (0)(); } finally { 'throw x'; }", "TypeError"),
        ("throw new Error(null.x);", "AttributeError"),
        ("BigInt('x');", "ValueError"),
        ("return (async () => JSON.parse('{'))();", "ValueError"),
        ("new Array(-1);", "RangeError"),
        ("1n / 0n;", "ZeroDivisionError"),
        ("require('fs').readFileSync('none');", "FileNotFoundError"),
    ];
    let (mut source, mut cases, mut failing) = (String::new(), Vec::new(), Vec::new());
    let meant = deliberate.map(|body| (body, "KeyError"));
    for (at, (body, kind)) in meant.iter().chain(&accidents).enumerate() {
        source += &format!("function f{at}() {{ {body} }}\n");
        cases.push(json!(format!("f{at}() -> raises({kind})")));
        if at >= meant.len() {
            failing.push(cases.len().to_string());
            cases.push(json!(format!("f{at}() -> raises(Exception)")));
        }
    }
    let failing: Vec<_> = failing.iter().map(|rule| (rule.as_str(), "wrong-answer")).collect();
    rules("", &cases).submit("main.js", &source).expect(&failing).grade().says(&["by accident"]);
}

#[test]
fn a_javascript_starter_loads_and_earns_nothing() {
    let interface = "interface: |
  class Error(Exception): ...
  @dataclass
  class Node:
      constructor: int
      next: Node | None = None
      def delete(self, this: int, a_b: int, aB: int) -> None
  def delete(new: int, *rest: int, last: int = 0, **options: int) -> None
  def require(x_: int) -> None
  def type_(eval: int) -> None
  def is_2_x() -> None";
    let cases = [
        json!("Node(1).delete(1, 2, 3) -> raises(ValueError)"),
        json!("delete(1) -> raises(Exception)"),
        json!("require(1) -> raises(ValueError)"),
        json!("type_(1) -> raises(ValueError)"),
        json!("is_2_x() -> raises(ValueError)"),
        json!({"stdin": "1", "stdout": ""}),
        json!("Node(1).next -> None"),
    ];
    let course = rules(interface, &cases);
    course.run(&["start", "p", "mine", "--language", "javascript"]).exits(0);
    course.expect(&["0", "1", "2", "3", "4", "5", "6"].map(|rule| (rule, "error")));
    for rule in ["0", "1", "2", "3", "4", "5"] {
        course.run(&["mine", "--rule", rule]).says(&["has not been written yet"]);
    }
}
