//! Java: the ways that people write and pack it, and how its failures read.

use crate::course::{Course, Run, one_rule};

fn java(interface: &str, steps: &str) -> Course {
    let interface: String = interface.lines().map(|line| format!("  {line}\n")).collect();
    Course::new(&format!("languages: [java]\ninterface: |\n{interface}{}", one_rule(steps)))
}

/// A whole-program problem with one case. `top` and `rule` are further lines for the problem and for its rule.
fn program(top: &str, rule: &str, case: &str) -> Course {
    Course::new(&format!("languages: [java]\n{top}\nrules:\n  - name: R\n    {rule}\n    cases:\n      c: {case}"))
}

#[test]
fn without_a_jdk_only_java_is_ungraded() {
    let course = java("def f() -> int", "f() -> 1");
    course.submit("Main.java", "class Main { int f() { return 1; } }");
    Run::of(course.command(&["mine"]).env("GRADE_JAVA", "no-java")).exits(2).says(&["ungraded", "install a JDK"]);
}

#[test]
#[ignore = "needs a JDK"]
fn one_interface_fits_arrays_and_lists_changed_in_place() {
    let steps =
        "g = [['a', 'b'], ['c', 'd']]\nrow = g[1]\nfill_all(g, 'x')\ng -> [['x', 'b'], ['x', 'd']]\nrow -> ['x', 'd']";
    let course = java("def fill_all(grid: list[list[str]], letter: str) -> None", steps);
    for method in [
        "public void fillAll(char[][] g, char c) { for (char[] row : g) row[0] = c; }",
        "static <T> void fill_all(java.util.List<? extends java.util.List<T>> g, T c) { g.forEach(row -> row.set(0, c)); }",
        "void fillAll(String[][] g, String c) { fillAll(g, c, 0); }
         private void fillAll(String[][] g, String c, int at) { for (var row : g) row[at] = c; }",
    ] {
        course.submit("Misnamed.java", &format!("public class Solution {{ {method} }}")).expect(&[]);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_maven_folder_is_graded_with_its_tests_and_drafts_lying_about() {
    let interface = "class Node:\n    val: int\n    next: Node | None\ndef depth(head: Node | None) -> int\ndef same(head: Node) -> Node";
    let steps =
        "xs = linked(Node, list(range(100000)))\ndepth(xs) -> 100000\nsame(xs) -> linked(Node, list(range(100000)))";
    let course = java(interface, steps);
    let main = "mine/p/src/main/java/edu";
    let lists = "package edu.lab;\nimport edu.util.*;\npublic class Lists {
        int depth(Node head) { return head == null ? 0 : One.VALUE + depth(head.next); }
        Node same(Node head) { return head; } }";
    course
        .write(
            "problems/p/provided/Node.java",
            "public class Node { int val; Node next; Node(int val) { this.val = val; } }",
        )
        .write("mine/p/pom.xml", "<project/>")
        .write(&format!("{main}/lab/Lists.java"), lists)
        .write(&format!("{main}/lab/Main.java"), "package edu.lab; class Main { unfinished")
        .write(&format!("{main}/util/One.java"), "package edu.util; public class One { public static int VALUE = 1; }")
        .write("mine/p/src/main/java/module-info.java", "module lab { requires junit; }")
        .write("mine/p/src/test/java/ListsTest.java", "import org.junit.Test; class ListsTest { @Test void same() {} }")
        .expect(&[]);
}

#[test]
#[ignore = "needs a JDK"]
fn failures_point_at_the_students_line() {
    let course = java("def total(xs: list[int]) -> int", "total([1]) -> 1");
    let says = |method: &str, phrases: &[&str]| {
        course.submit("Sum.java", &format!("class Sum {{\n    {method}\n}}\n"));
        course.grade().exits(1).says(&["Sum.java:2"]).says(phrases).omits(&["_grade", "reflect"]);
    };
    says("int total(String xs) { return 1; }", &["`int total(String xs)` does not fit", "long total(List<Long> xs)"]);
    says("int total(int[] xs) { String s = null; return s.length(); }", &["NullPointerException", "\"s\" is null"]);
    says("int total(int[] xs) { System.exit(1); return y; }", &["cannot find symbol", "System.exit(1)"]);
    says("int total(int[] xs) { return new ArrayList<>().size(); }", &["Add `import java.util.ArrayList;`"]);
    says("int total(int[] xs) { return Arrays.hashCode(xs); }", &["Add `import java.util.Arrays;`"]);
    says("int total(int[] xs) { Map.Entry<Long, Long> e; return 1; }", &["Add `import java.util.Map;`"]);
    says("int total(int[] xs) { system.out.println(); return 1; }", &["Write `System`, with a capital"]);
    says("}} class Other {", &["outside a class"]);
    says("int total(int[] xs) { return new java.util.Scanner(System.in).nextInt(); }", &["no input left", "share it"]);
    says("int total(int[] xs) { throw new java.awt.HeadlessException(); }", &["no screen"]);
    says("int total(int[] xs) { System.err.print(new Error().getStackTrace()[0]); return 0; }", &["(Sum.java:2)"]);
}

#[test]
#[ignore = "needs a JDK"]
fn what_another_site_supplied_is_explained_once() {
    let course = java("class Node:\n    val: int\ndef f(node: Node) -> int", "f(Node(1)) -> 1");
    let source = "import javafx.util.Pair;\nclass Solution {\nint f(Node a) { return 1; }\nNode other; }";
    course.submit("Solution.java", source);
    let phrases = ["Only Java's own library", "Solution.java:3", "asks you for a class `Node`"];
    course.grade().exits(1).says(&phrases).omits(&["Solution.java:4"]);
}

#[test]
#[ignore = "needs a JDK"]
fn an_iterator_that_is_null_is_named() {
    let source = "class Bag implements Iterable<Long> { public java.util.Iterator<Long> iterator() { return null; } }";
    let course = java("class Bag:\n    def __len__(self) -> int", "list(Bag()) -> []");
    course.submit("Bag.java", source).grade().exits(1).says(&["`iterator()` of Bag does not return"]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_misfit_is_shown_at_the_line_of_that_overload() {
    let course = java("def f(text: str) -> int", "f('ab') -> 1");
    course.submit("Main.java", "class Main {\nint f(int n, int m) { return 1; }\nint f(int n) { return 1; } }");
    course.grade().exits(1).says(&["`int f(int n)` does not fit", "Main.java:3"]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_program_has_all_its_memory_and_its_chance_repeats() {
    let course = program("", "", "{stdin: '', stdout: {from: reference}}");
    let source = "import java.util.*;
        public class Dice { public static void main(String[] args) { new Thread(null, () -> {
            int[] large = new int[60_000_000];
            java.util.logging.Logger.getGlobal();
            System.out.println(large.length + \" \" + new Random().nextLong() + Math.random() + Set.of(1, 2, 3, 4, 5));
        }, \"\", 1 << 28).start(); } }";
    course.write("problems/p/reference/Dice.java", source).submit("Dice.java", source).expect(&[]);
    course.submit("Dice.java", &source.replace("60_", "90_")).expect(&[("R", "memory-limit")]);
}

#[test]
#[ignore = "needs a JDK"]
fn an_interactor_hears_a_prompt() {
    let course = program("", "interactor: talk", "{stdin: ''}");
    let talk = "def talk(program, _):\n    prompt = program.receive()\n    program.send(2)\n    return None if (prompt.strip(), program.receive()) == ('n?', '4') else 'no'\n";
    let source = "class A { public static void main(String[] a) {
        System.out.print(\"n?\"); System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }";
    course.write("problems/p/checks.py", talk).submit("A.java", source).expect(&[]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_warm_compiler_shows_no_student_anothers_classes() {
    let course = java("def f() -> int", "f() -> 1");
    // So that neither is in the cache of builds.
    let user = format!("// {}\nclass Main {{ int f() {{ return Helper.one(); }} }}", course.path("").display());
    course.write("class/a/p/Main.java", &format!("{user} class Helper {{ static int one() {{ return 1; }} }}"));
    course.write("class/b/p/Main.java", &user);
    let results = course.run(&["class", "class", "--jobs", "1", "--out", "out"]);
    assert!(course.read_all("out").contains("cannot find symbol"), "{}", results.text);
}

#[test]
#[ignore = "needs a JDK"]
fn memory_that_keeps_growing_is_found() {
    let calls = "        log.add(1)\n".repeat(2000);
    let rule = format!(
        "  - name: R\n    memory: bounded\n    cases:\n      c: |\n        log = Log()\n{calls}        log.add(1) -> None"
    );
    let course = Course::new(&format!("languages: [java]\nrules:\n{rule}"));
    let source = "class Log { java.util.List<Long> all = new java.util.LinkedList<>(); void add(long n) { all.add(n); all.clear(); } }";
    course.submit("Log.java", source).expect(&[]);
    let sweeps = "all.clear(); if (++calls == 1000) all.removeIf(each -> each < n); } int calls; }";
    course.submit("Log.java", &source.replace("all.clear(); } }", sweeps)).expect(&[]);
    course.submit("Log.java", &source.replace("all.clear();", "")).grade().exits(1).says(&["memory"]);
}

/// Provides a jar with the class `lib.Lib` and the `other` files.
fn provide_jar(course: &Course, class: &str, other: &[(&str, &[u8])]) {
    course.write("lib/Lib.java", &format!("package lib; import java.util.*; public class Lib {class}"));
    let built = std::process::Command::new("javac").arg(course.path("lib/Lib.java")).status().unwrap();
    assert!(built.success());
    let class = std::fs::read(course.path("lib/Lib.class")).unwrap();
    let files = [&[("lib/Lib.class", &class[..])], other].concat();
    course.write_bytes("problems/p/provided/lib.jar", &crate::course::zipped(&files));
}

#[test]
#[ignore = "needs a JDK"]
fn a_provided_jar_is_on_the_class_path_and_its_chance_repeats() {
    let course = program("", "", "{stdin: '', stdout: {from: reference}}");
    let class = "{ static long seed = System.currentTimeMillis(); static final double HALF = 0.5;
        public static Object draw() { long start = System.nanoTime();
        return List.of(new Random().nextLong(), UUID.randomUUID(), new Random(seed).nextLong(),
        new Random(System.nanoTime()).nextLong(), (System.nanoTime() - start) / 60_000_000_000L,
        Lib.class.getPackage().getImplementationVersion().length(),
        new SplittableRandom().nextLong(), new java.security.SecureRandom().nextLong()); } }";
    provide_jar(&course, class, &[("META-INF/MANIFEST.MF", b"Sealed: true\nImplementation-Version: 1.2\n")]);
    let source = "class Main { public static void main(String[] a) { System.out.println(lib.Lib.draw()); } }";
    course.write("problems/p/reference/Main.java", source).submit("Main.java", source).expect(&[]);
}

#[test]
#[ignore = "needs a JDK"]
fn the_compiler_runs_no_plugin_from_a_jar() {
    let course = java("def f() -> int", "f() -> 1");
    let plugin = "implements com.sun.source.util.Plugin {
        public String getName() { throw new IllegalStateException(); }
        public void init(com.sun.source.util.JavacTask task, String... args) {}
        public boolean autoStart() { throw new IllegalStateException(); } }";
    provide_jar(&course, plugin, &[("META-INF/services/com.sun.source.util.Plugin", b"lib.Lib")]);
    course.submit("Main.java", "class Main { int f() { return 1; } }").expect(&[]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_files_own_class_is_called_before_its_helpers() {
    let helper = "class Draft { int f() { return 0; } public static void main(String[] a) {} }";
    let members = "int f() { return 1; } public static void main(String[] a) { System.out.println(1); }";
    for course in [java("def f() -> int", "f() -> 1"), program("", "", "{stdin: '', stdout: '1'}")] {
        for opening in ["class Answer", "public class Misnamed", "class Solution"] {
            course.submit("Answer.java", &format!("{helper} {opening} {{ {members} }}")).expect(&[]);
        }
    }
}

#[test]
#[ignore = "needs a JDK"]
fn closing_the_input_lasts_for_one_case() {
    let source = "import java.io.*; class Main {
        static int next() throws IOException { try (InputStream in = System.in) { return in.read(); } }
        public static void main(String[] a) throws IOException { next(); next(); System.out.println(1); } }";
    let cases: String = (0..8).map(|case| format!("      c{case}: next() -> -1\n")).collect();
    let steps = format!("languages: [java]\ninterface: 'def next() -> int'\nrules:\n  - name: R\n    cases:\n{cases}");
    Course::new(&steps).submit("Main.java", source).expect(&[]);
    let course = program("", "ignore_prompts: true", "{stdin: ab, stdout: '1'}");
    course.submit("Main.java", source).grade().exits(1).says(&["Stream closed"]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_program_has_its_resources_temporary_files_and_a_contests_property() {
    let source = r#"package a.b; public class App { public static void main(String[] x) throws Exception {
        java.io.File.createTempFile("scratch", null);
        java.nio.file.Files.createTempDirectory("scratch");
        for (String name : new String[] {"near.txt", "/top.txt"}) App.class.getResourceAsStream(name).transferTo(System.out);
        System.out.println(System.getProperty("ONLINE_JUDGE")); } }"#;
    program("sanitize: false", "", "{stdin: '', stdout: 12true}")
        .write("mine/p/src/a/b/App.java", source)
        .write("mine/p/src/a/b/near.txt", "1")
        .write("mine/p/src/top.txt", "2")
        .expect(&[]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_bad_store_is_not_the_expected_error() {
    let source = "class Main { void f() { Object[] items = new String[1]; items[0] = 1; } }";
    let course = java("def f() -> None", "f() -> raises(ValueError)");
    course.submit("Main.java", source).grade().exits(1).says(&["by accident"]);
}

#[test]
#[ignore = "needs a JDK"]
fn exhausting_the_compiler_costs_only_that_student() {
    let course = java("def f() -> int", "f() -> 1");
    let nested = format!("{}1{}", "(".repeat(400_000), ")".repeat(400_000));
    let unique = course.path("");
    course.write("class/a/p/Main.java", &format!("class Main {{ int f() {{ return {nested}; }} }}"));
    course.write("class/b/p/Main.java", &format!("class Main {{ int f() {{ return 1; }} }} // {}", unique.display()));
    course.run(&["class", "class", "--jobs", "1", "--out", "out"]).says(&["1 passed", "1 failed"]);
    assert!(course.read_all("out").contains("nested too deeply"));
}

#[test]
#[ignore = "needs a JDK"]
fn steps_reach_files_that_the_entry_file_does_not() {
    let without_interface = Course::new(&format!("languages: [java]\n{}", one_rule("Dog().size() -> 'BIG'")));
    for course in [without_interface, java("MAX_LEGS: int", "MAX_LEGS -> 4")] {
        let dog = "class Dog { static final int MAX_LEGS = 4; enum Size { BIG } Size size() { return Size.BIG; } }";
        course.write("mine/p/Main.java", "class Main {}").write("mine/p/Dog.java", dog).expect(&[]);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn generic_code_gets_one_class_for_all_of_a_cases_numbers() {
    let interface = "class Bag:\n    def add(self, n: int) -> None\n    def least(self) -> int";
    let generic = "class Bag<T extends Comparable<T>> { java.util.TreeSet<T> all = new java.util.TreeSet<>();
        void add(T n) { all.add(n); } T least() { return all.first(); } }";
    let steps = "b = Bag()\nb.add(1)\nb.add(2 ** 40)\nb.add(-2 ** 62)\nb.add(0)\nb.least() -> -2 ** 62";
    java(interface, steps).submit("Bag.java", generic).expect(&[]);
    let casts = "class Bag { Object n; void add(Object n) { this.n = n; } int least() { return (Integer) n; } }";
    java(interface, "b = Bag()\nb.add(1)\nb.least() -> 1").submit("Bag.java", casts).expect(&[]);
}

#[test]
#[ignore = "needs a JDK"]
fn every_generator_follows_the_seed() {
    let draws = [
        "new SecureRandom().nextLong()",
        "SecureRandom.getInstanceStrong().nextLong()",
        "SecureRandom.getInstance(\"SHA1PRNG\", \"SUN\").nextLong()",
        "Stream.generate(Random::new).findFirst().get().nextLong()",
        "Stream.generate(java.util.UUID::randomUUID).findFirst().get()",
        "Stream.generate(SplittableRandom::new).findFirst().get().nextLong()",
        "RandomGenerator.getDefault().nextLong()",
        "RandomGeneratorFactory.of(\"Xoshiro256PlusPlus\").create().nextLong()",
        "RandomGenerator.of(\"Random\").nextLong()",
        "RandomGenerator.of(\"SecureRandom\").nextLong()",
        "Random.class.getConstructor().newInstance().nextLong()",
        "new Die().nextLong()",
        "new Coin().nextLong()",
        "new Random(System.currentTimeMillis()).nextLong()",
        "new SplittableRandom(31 * java.lang.System.nanoTime()).nextLong()",
        "new Random(new Date().getTime() / 7).nextLong()",
        "new Random(java.time.LocalTime.now().toNanoOfDay()).nextLong()",
        "new Random(start).nextLong()",
        "reseeded.nextLong()",
        "ownSeed",
        "CompletableFuture.supplyAsync(() -> ThreadLocalRandom.current().nextLong(), job -> new Thread(job).start()).get()",
    ];
    let source = format!(
        "import java.security.*; import java.util.*; import java.util.concurrent.*; import java.util.random.*;
        import java.util.stream.*;
        class Die extends Random {{}}
        class Coin extends Random {{ Coin() {{ super(System.nanoTime()); }} }}
        class Main {{ public static void main(String[] args) throws Exception {{
            long start = System.nanoTime(), ownSeed = System.nanoTime() ^ 5;
            Random reseeded = new Random(1);
            reseeded.setSeed(Calendar.getInstance().getTimeInMillis());
            System.out.println(List.of({}));
        }} }}",
        draws.join(", ")
    );
    let course = program("", "", "{stdin: '', stdout: {from: reference}}");
    course.write("problems/p/reference/Main.java", &source).submit("Main.java", &source).expect(&[]);
}

#[test]
#[ignore = "needs a JDK"]
fn chance_starts_afresh_in_a_process_that_is_used_again() {
    let source = "import java.util.*; import java.util.random.*; class Main { String f() {
        List<Object> all = new ArrayList<>(List.of(Math.random(), new Random().nextLong(), UUID.randomUUID(),
            new SplittableRandom().nextLong(), RandomGenerator.getDefault().nextLong(), new Random().nextLong()));
        Collections.shuffle(all);
        return \"<\" + new HashSet<>(all).size() + \" \" + all.toString().chars().reduce(0, (a, b) -> 31 * a + b) + \">\"; } }";
    let expecting = |text: &str| {
        let cases: String = (0..8).map(|case| format!("      c{case}: f() -> '{text}'\n")).collect();
        Course::new(&format!("languages: [java]\nrules:\n  - name: R\n    cases:\n{cases}"))
    };
    let report = expecting("").submit("Main.java", source).grade().text;
    let first = report.split(['<', '>']).find(|part| part.starts_with("6 ")).expect(&report);
    expecting(&format!("<{first}>")).submit("Main.java", source).expect(&[]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_chosen_seed_and_a_timer_are_left_alone() {
    let source = "import java.util.*;
        class Main { public static void main(String[] args) throws Exception {
            long start = System.currentTimeMillis(), seed = args.length == 0 ? 42 : System.nanoTime();
            new Random(start).setSeed(\"text\".hashCode());
            var secure = java.security.SecureRandom.getInstance(\"SHA1PRNG\");
            secure.setSeed(new byte[] {1});
            boolean isTimed = System.currentTimeMillis() - start < 3_600_000;
            System.out.println(new Random(seed).nextInt() + \" \" + new Random('*').nextInt() + \" \" + secure.nextInt() + \" \" + isTimed);
        } }";
    let course = program("", "", "{stdin: '', stdout: '-1170105035 -1170105035 170601090 true'}");
    course.submit("Main.java", source).expect(&[]);
}

#[test]
#[ignore = "needs a JDK"]
fn the_program_is_told_from_its_parts_and_its_trials() {
    let course = program("", "", "{stdin: '', stdout: game}");
    let write = |name: &str, body: &str| {
        let source = format!("class {name} {{ public static void main(String[] args) {{ {body} }} }}");
        course.write(&format!("mine/p/{name}.java"), &source);
    };
    write("Game", "new Board(); System.out.println(\"game\");");
    course.write("mine/p/Board.java", "class Board { Card top; }");
    write("Card", "System.out.println(\"card\");");
    write("GameTester", "new Game();");
    write("Demo2", "new Card();");
    write("Unstarted", "");
    course.grade().exits(0).says(&["Game.java was taken to be the program"]);
    write("Quiz", "System.out.println(\"quiz\");");
    course.grade().says(&["Game.java", "Quiz.java"]).omits(&["taken to be"]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_jvm_started_during_the_build_serves_only_a_case_with_its_limits() {
    let top = "interface: 'def f() -> int'";
    for (rule, failed) in [("points: 1", &[][..]), ("limits: {memory_mb: 32}", &[("R", "memory-limit")])] {
        let course = program(top, rule, "f() -> 20000000");
        // So that it is not in the cache of builds.
        let source = "class Main { int f() { return new int[20_000_000].length; } }";
        course.submit("Main.java", &format!("{source} // {}", course.path("").display())).expect(failed);
    }
}
