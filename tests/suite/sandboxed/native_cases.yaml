# Each is a `problem`, the `files` handed in, the rules that it `fails`, and what the report `says`.
# A line with the word HERE must be pointed at.

leetcode habits:
  problem: |
    languages: [cpp]
    interface: |
      class ListNode:
          val: int
          next: ListNode | None
      class TreeNode:
          val: int
          left: TreeNode | None
          right: TreeNode | None
      def two_sum(nums: list[int], target: int) -> list[int]
      def reverse_list(head: ListNode | None) -> ListNode | None
      def invert_tree(root: TreeNode | None) -> TreeNode | None
      def count_land(grid: list[list[str]]) -> int
      def depth(root: TreeNode | None) -> int
      def evens(n: int) -> list[bool]
    rules:
      - name: R
        memory: freed
        cases:
          plain: |
            two_sum([2, 7, 11], 9) -> [0, 1]
            count_land([["1", "0"], ["1", "1"]]) -> 3
            evens(3) -> [True, False, True]
          nodes: |
            reverse_list(linked(ListNode, [1, 2, 3])) -> linked(ListNode, [3, 2, 1])
            reverse_list(None) -> None
            invert_tree(tree(TreeNode, [1, 2, None, 3])) -> tree(TreeNode, [1, None, 2, None, 3])
            depth(tree(TreeNode, [1, 2])) -> 2
          long: reverse_list(linked(ListNode, list(range(100000)))) -> linked(ListNode, list(range(99999, -1, -1)))
  files:
    main.cpp: |
      #include <bits/stdc++.h>
      using namespace std;
      struct ListNode {
          int val; ListNode *next;
          ListNode() : val(0), next(nullptr) {}
          ListNode(int x) : val(x), next(nullptr) {}
          ListNode(int x, ListNode *next) : val(x), next(next) {}
      };
      struct TreeNode { int val; TreeNode *left, *right; TreeNode(int x) : val(x), left(NULL), right(NULL) {} };
      static const auto fast = [] { ios::sync_with_stdio(false); return 0; }();
      class Solution {
          int depth(TreeNode* n, int d) { return n ? max(depth(n->left, d + 1), depth(n->right, d + 1)) : d; }
      public:
          vector<int> twoSum(vector<int>& nums, int target) {
              unordered_map<int, int> at;
              for (int i = 0; i < nums.size(); at[nums[i]] = i, i++)
                  if (at.contains(target - nums[i])) return {at[target - nums[i]], i};
              return {};
          }
          ListNode* reverseList(ListNode* head, ListNode* done = nullptr) {
              return head ? reverseList(exchange(head->next, done), head) : done;
          }
          TreeNode* invertTree(TreeNode* t) { if (t) swap(t->left, t->right), invertTree(t->left), invertTree(t->right); return t; }
          static int countLand(vector<vector<char>>& g) { int n = 0; for (auto& r : g) n += count(begin(r), end(r), '1'); return n; }
          int depth(TreeNode* root) { return depth(root, 0); }
          vector<bool> evens(size_t n) { vector<bool> v(n); for (size_t i = 0; i < n; i += 2) v[i] = true; return v; }
      };

templates, namespaces and overloads:
  problem: |
    languages: [cpp]
    interface: |
      class Stack:
          def push(self, item: str) -> None
          def pop(self) -> str
          def peek(self) -> str | None
          def __len__(self) -> int
      class Cache:
          capacity: int
          def __init__(self, capacity: int, label: str)
          def put(self, key: str, value: int) -> None
          def get(self, key: str) -> int | None
          def __getitem__(self, key: str) -> int
          def __str__(self) -> str
      def biggest(xs: list[int]) -> int
      def half(x: float) -> float
      def twice(n: int) -> int
      def total(xs: list[int]) -> int
      def fill(xs: list[int], value: int) -> None
      def initial(word: str) -> str
      def bounds(xs: list[int]) -> tuple[int, int, bool]
      def counts(words: list[str]) -> dict[str, int]
      def shout(text: str) -> None
      LIMIT: int
    rules:
      - name: R
        memory: freed
        cases:
          classes: |
            s = Stack()
            s.peek() -> None
            s.pop() -> raises(IndexError, "empty")
            s.push("a")
            len(s) -> 1
            s.pop() -> "a"
            c = Cache(2, "mine")
            c.put("k", 5)
            c.get("k") -> 5
            c["k"] -> 5
            c["z"] -> raises(KeyError)
            c.capacity = 3
            c.capacity -> 3
            str(c) -> "mine"
          functions: |
            biggest([1, 2 ** 40]) -> 2 ** 40
            half(0.2) -> 0.1
            twice(4) -> 8
            total([1, 2, 3]) -> 6
            xs = [1, 2]
            fill(xs, 7)
            xs -> [7, 7]
            initial("ada") -> "a"
            bounds([2, 1]) -> (1, 2, True)
            counts(["a", "a"]) -> {"a": 2}
            shout("hi") -> prints("hi!")
            LIMIT -> 4
  files:
    include/stack.h: |
      #ifndef STACK_H
      #define STACK_H
      #include <optional>
      #include <stdexcept>
      #include <vector>
      namespace course::lab {
      template <typename T> class Stack {
          std::vector<T> items_;
      public:
          void push(const T& item);
          T pop();
          [[nodiscard]] std::optional<T> peek() const noexcept { if (items_.empty()) return {}; return items_.back(); }
          std::size_t size() const { return items_.size(); }
      };
      }
      #include "stack.cpp"
      #endif
    include/stack.cpp: |
      template <typename T> void course::lab::Stack<T>::push(const T& item) { items_.push_back(item); }
      template <typename T> T course::lab::Stack<T>::pop() {
          if (items_.empty()) throw std::out_of_range("empty");
          T top = items_.back();
          items_.pop_back();
          return top;
      }
    cache.hpp: |
      #pragma once
      #include <map>
      #include <ostream>
      #include <string>
      class Cache final {
      public:
          Cache(std::size_t, std::string);
          void put(std::string_view key, int&& value);
          const int* get(const std::string& key) const;
          int& operator[](const std::string& key) { return items.at(key); }
          std::size_t getCapacity() const { return capacity; }
          void setCapacity(std::size_t n) { capacity = n; }
          friend std::ostream& operator<<(std::ostream& out, const Cache& c) { return out << c.label; }
      private:
          std::size_t capacity;
          std::string label;
          std::map<std::string, int> items;
      };
    cache.cpp: |
      #include "cache.hpp"
      Cache::Cache(std::size_t n, std::string label) : capacity{n}, label{label} {}
      void Cache::put(std::string_view key, int&& value) { items[std::string(key)] = value; }
      const int* Cache::get(const std::string& key) const { auto it = items.find(key); return it == items.end() ? nullptr : &it->second; }
    demo.cpp: "int main() { return 1; }"
    draft.cpp: "this was never finished"
    main.cpp: |
      #include <algorithm>
      #include <iostream>
      #include <list>
      #include <tuple>
      #include <unordered_map>
      #include "stack.h"
      #define LIMIT 4
      template <class T> T biggest(const std::vector<T>& xs) { return *std::max_element(xs.begin(), xs.end()); }
      namespace { auto half(float x) -> float { return x / 2; } }
      int twice(int n) { return 2 * n; }
      double twice(double x) { return 2 * x; }
      static long total(const int xs[], int n) { return n ? xs[0] + total(xs + 1, n - 1) : 0; }
      void fill(int* xs, size_t n, int value);
      auto initial = [](const char* word) { return word[0]; };
      auto bounds(std::list<short> xs) { xs.sort(); return std::make_tuple(xs.front(), xs.back(), true); }
      using Counts = std::unordered_map<std::string, unsigned>;
      Counts counts(std::vector<std::string> const& words) { Counts c; for (auto& w : words) c[w]++; return c; }
      void shout(std::string& text) { std::cout << text << "!\n"; }
      void fill(int* xs, size_t n, int value) { std::fill(xs, xs + n, value); }
      #define int long long
      signed main() {}

smart pointers and structs by value:
  problem: |
    languages: [cpp]
    interface: |
      class Node:
          value: int
          next: Node | None
      class Tree:
          value: str
          left: Tree | None
          right: Tree | None
          parent: Tree | None
      @dataclass
      class Point:
          x: float
          y: float
      @dataclass
      class Path:
          name: str
          points: list[Point]
      def reverse(head: Node | None) -> Node | None
      def length(head: Node | None) -> int
      def push(head: Node | None, value: int) -> None
      def leftmost(root: Tree) -> Tree
      def middle(a: Point, b: Point) -> Point
      def shift(points: list[Point]) -> None
      def extend(path: Path, point: Point) -> None
    rules:
      - name: R
        memory: freed
        cases:
          nodes: |
            reverse(linked(Node, [1, 2])) -> linked(Node, [2, 1])
            xs = linked(Node, [1, 2, 3])
            length(xs) -> 3
            length(xs.next) -> 2
            push(xs, 0)
            xs -> linked(Node, [0, 1, 2, 3])
            t = tree(Tree, ["a", "b", "c"])
            leftmost(t).parent.value -> "a"
            t -> tree(Tree, ["a", "b", "c"])
          long: reverse(linked(Node, list(range(100000)))) -> linked(Node, list(range(99999, -1, -1)))
          structs: |
            p = Point(0, 0)
            middle(p, Point(2, 4)) -> Point(1, 2)
            shift([p])
            p.x -> 1
            path = Path("a", [p])
            first = path.points[0]
            extend(path, Point(5, 5))
            first.y = 9
            path -> Path("a", [Point(1, 9), Point(5, 5)])
  files:
    shapes.h: |
      #include <memory>
      #include <string>
      #include <vector>
      using namespace std;
      struct Node { int value; unique_ptr<Node> next; explicit Node(int v) : value(v) {} };
      struct Tree { string value; shared_ptr<Tree> left, right; weak_ptr<Tree> parent; };
      struct Point { double y, x; };
      class Path { public: string name; vector<Point> points; Path(const string& n, vector<Point> p) : name(n), points(move(p)) {} };
      unique_ptr<Node> reverse(unique_ptr<Node> head) {
          unique_ptr<Node> done;
          while (head) { auto rest = move(head->next); head->next = move(done); done = move(head); head = move(rest); }
          return done;
      }
      int length(const unique_ptr<Node>& n) { return n ? 1 + length(n->next) : 0; }
      void push(unique_ptr<Node>& head, int v) { auto n = make_unique<Node>(v); n->next = move(head); head = move(n); }
      shared_ptr<Tree> leftmost(const shared_ptr<Tree>& t) { return t->left ? leftmost(t->left) : t; }
      Point middle(Point a, const Point& b) { return {(a.y + b.y) / 2, (a.x + b.x) / 2}; }
      void shift(vector<Point>& ps) { for (auto& p : ps) p.x++; }
      void extend(Path* path, Point p) { path->points.push_back(p); }

what does not fit costs only its own rules:
  problem: |
    languages: [cpp]
    interface: |
      class Tally:
          def add(self, n: int) -> int
          def hidden(self) -> int
          def promised(self) -> int
      def shout(text: str) -> str
      def small(n: int) -> int
    rules:
      - {name: Adds, cases: {c: Tally().add(1) -> 1}}
      - {name: Hidden, cases: {c: Tally().hidden() -> 1}}
      - {name: Promised, cases: {c: Tally().promised() -> 1}}
      - {name: Shouts, cases: {c: 'shout("a") -> "A"'}}
      - {name: Small, cases: {c: small(2 ** 40) -> 1}}
  files:
    main.cpp: |
      class Tally {
          int hidden() { return 1; }
      public:
          int add(int n) { return n; }
          int promised();
      };
      int shout(int text) { return text; } // HERE
      int small(int) { return 1; }
  fails: {Hidden: error, Promised: error, Shouts: error, Small: error}
  says: [is private, does not define `long long promised()`, std::string shout(const, 1099511627776 does not fit]

faults in steps:
  problem: |
    languages: [cpp]
    limits: {time_ms: 5000}
    interface: |
      def f(n: int) -> int
    rules:
      - {name: Index, cases: {c: f(1) -> 0}}
      - {name: Null Pointer, cases: {c: f(2) -> raises(ValueError)}}
      - {name: Overflow, cases: {c: f(3) -> 0}}
      - {name: Freed, cases: {c: f(4) -> 0}}
      - {name: Leak, memory: freed, cases: {c: f(5) -> 0}}
      - {name: May Leak, cases: {c: f(5) -> 0}}
      - {name: Empty, cases: {c: f(6) -> 0}}
      - {name: Deep, cases: {c: f(500000) -> 0}}
      - {name: No Return, cases: {c: f(7) -> 0}}
      - {name: Grows, memory: bounded, generate: {repeat: 2000, steps: f(5) -> 0}}
      - {name: Stays, memory: bounded, generate: {repeat: 2000, steps: f(100) -> 0}}
  files:
    main.cpp: |
      #include <vector>
      int f(int n) {
          if (n == 1) return std::vector<int>(1)[1];
          if (n == 2) return *(int*)nullptr; // HERE
          if (n == 3) return n * 1000000000;
          if (n == 4) { int* p = new int; delete p; return *p; }
          if (n == 5) return *new int(0); // HERE
          if (n == 6) return std::vector<int>().back();
          if (n >= 100) return n == 100 ? 0 : f(n - 1);
      }
  fails: {Index: error, Null Pointer: error, Overflow: error, Freed: error, Leak: error, Empty: error, No Return: error, Grows: memory-limit}
  says: [index that is out of range, a null pointer, 3 * 1000000000 does not fit, after that had been freed, never freed 4 bytes, is empty, without returning]

a bracket left open:
  problem: &one |
    languages: [cpp, c]
    interface: |
      def f(n: int) -> int
    rules: [{name: R, cases: {c: f(1) -> 1}}]
  files:
    main.cpp: |
      int f(int n) {
          if (n) { return n; // HERE
  fails: {R: not-loaded}
  says: ["expected '}'"]

a missing include is not hidden:
  problem: *one
  files:
    main.cpp: |
      int f(int n) { return std::vector<int>(n).size(); } // HERE
  fails: {R: not-loaded}
  says: ["#include <vector>"]

a header is never the entry file beside a source:
  problem: *one
  files:
    main.h: "int f(int);"
    work.c: "#include \"main.h\"\nint g(int);\nint f(int n) { return g(n); }"
    other.c: "int g(int n) { int class = n; return class; }\nint main(void) { return 0; }"

coursework in C:
  problem: |
    languages: [c]
    interface: |
      class Node:
          value: int
          next: Node | None
      @dataclass
      class Student:
          name: str
          marks: list[int]
          passed: bool
      class Stack: ...
      def push(head: Node | None, value: int) -> None
      def drop_second(head: Node) -> Node
      def best(students: list[Student]) -> Student | None
      def renamed(student: Student, name: str) -> Student
      def evens(xs: list[int]) -> list[int]
      def dot(a: list[float], b: list[float]) -> float
      def joined(words: list[str], glue: str) -> str
      def trace(rows: list[list[int]]) -> int
      def is_odd(n: int) -> bool
      def stack_new() -> Stack
      def stack_push(stack: Stack, n: int) -> int
      def stack_free(stack: Stack) -> None
    rules:
      - name: R
        memory: freed
        cases:
          nodes: |
            xs = linked(Node, [2])
            push(xs, 1)
            xs -> linked(Node, [1, 2])
            drop_second(linked(Node, [1, 2, 3])) -> linked(Node, [1, 3])
          structs: |
            a = Student("a", [1, 2], True)
            a.marks[0] = 9
            best([Student("b", [3], False), a]) -> Student("a", [9, 2], True)
            best([]) -> None
            renamed(a, "c").name -> "c"
          arrays: |
            evens([1, 2, 4]) -> [2, 4]
            dot([3], [3]) -> 3
            joined(["a", "b"], "-") -> "a-b"
            trace([[1, 2], [3, 4]]) -> 5
            is_odd(3) -> True
          opaque: |
            s = stack_new()
            stack_push(s, 4) -> 1
            stack_free(s)
  files:
    stack.h: "typedef struct stack Stack;\nStack *stack_new(void);\nint stack_push(Stack *, int);\nvoid stack_free(Stack *);"
    stack.c: |
      #include <stdlib.h>
      #include "stack.h"
      struct stack { int items[4], n; };
      Stack *stack_new(void) { return calloc(1, sizeof(Stack)); }
      int stack_push(Stack *s, int x) { s->items[s->n++] = x; return s->n; }
      void stack_free(Stack *s) { free(s); }
    main.c: |
      #define _GNU_SOURCE
      #include <math.h>
      #include <stdio.h>
      #include <stdlib.h>
      #include <string.h>
      #include "stack.h"
      typedef char *string;
      typedef struct node { int value; struct node *next; } *link;
      typedef struct { char name[8]; int *marks; size_t mark_count; _Bool passed; } student_t;
      void push(link *head, int value) { link n = malloc(sizeof *n); *n = (struct node){value, *head}; *head = n; }
      link dropSecond(link head) { link gone = head->next; head->next = gone->next; free(gone); return head; }
      const student_t *best(const student_t all[], unsigned n) { return n ? &all[n - 1] : NULL; }
      student_t renamed(student_t s, const string name) { strcpy(s.name, name); return s; }
      static int *evens(const int *xs, const size_t n, size_t *count) {
          int *kept = malloc(n * sizeof *kept);
          *count = 0;
          for (size_t i = 0; i < n; i++) if (xs[i] % 2 == 0) kept[(*count)++] = xs[i];
          return kept;
      }
      float dot(float *a, float *b, int n) { return sqrt(a[n - 1] * b[n - 1]); }
      char *joined(int n, char **words, char glue) { char *s; asprintf(&s, "%s%c%s", words[0], glue, words[n - 1]); return s; }
      long trace(int **rows, int n, int *widths) { return rows[0][0] + rows[n - 1][widths[0] - 1]; }
      static inline int is_odd(unsigned long long n) { return n & 1; }
      void main() {}

mistakes in C:
  problem: |
    languages: [c]
    interface: |
      class Node:
          value: int
          next: Node | None
      def drop_second(head: Node) -> Node
      def copy(text: str) -> str
      def total(xs: list[int]) -> int
      def local(n: int) -> str
    rules:
      - {name: Leak, memory: freed, cases: {c: "drop_second(linked(Node, [1, 2])).value -> 1"}}
      - {name: Short, cases: {c: 'copy("ab") -> "ab"'}}
      - {name: Unfit, cases: {c: "total([1]) -> 1"}}
      - {name: Literal, cases: {c: 'local(1) -> "b"'}}
  files:
    main.c: |
      #include <stdlib.h>
      #include <string.h>
      struct Node { int value; struct Node *next; };
      struct Node *drop_second(struct Node *head) { head->next = NULL; return head; }
      char *copy(const char *text) { return strcpy(malloc(strlen(text)), text); } // HERE
      int total(int xs) { return xs; } // HERE
      char *local(int n) { char *s = "a"; s[0] += n; return s; } // HERE
  fails: {Leak: error, Short: error, Unfit: error, Literal: error}
  says: [never freed 16 bytes, outside the bounds, size_t xs_length, string literal]

a contest program:
  problem: |
    languages: [cpp]
    sanitize: false
    limits: {memory_mb: 128}
    rules:
      - {name: Deep, cases: {c: {stdin: "1000000", stdout: "1000000"}}}
      - {name: Hoards, cases: {c: {stdin: "1", stdout: "1"}}}
      - {name: Crashes, cases: {c: {stdin: "2", stdout: "1"}}}
  files:
    a.cpp: |
      #include <cstdio>
      #include <vector>
      int y1, index, n = [] { int n; scanf("%d", &n); return n; }();
      int depth(volatile int n) { return n ? depth(n - 1) + 1 + n - n : 0; }
      int main() {
      #ifndef ONLINE_JUDGE
          freopen("in.txt", "r", stdin);
      #endif
          if (n == 1) return std::vector<char>(200 << 20, 1)[n];
          if (n == 2) return *(volatile int*)0; // HERE
          printf("%d\n", depth(n));
      }
  fails: {Hoards: memory-limit, Crashes: error}

arguments, files and the seed:
  problem: |
    languages: [c]
    rules:
      - name: R
        memory: freed
        cases:
          copies: {args: [in.txt, --fork-server], files: {in.txt: "hi\n"}, writes: {--fork-server: "hi\n"}}
          usage: {args: [], exit: 2, stderr: {contains: Usage}}
          dice: {args: [dice], stdout: "1505335290"}
  files:
    main.c: |
      #include <stdio.h>
      #include <stdlib.h>
      #include <time.h>
      int main(int argc, char **argv) {
          char *line = malloc(80);
          if (argc == 1) fputs("Usage", stderr), exit(2);
          time_t now = time(NULL);
          if (localtime(&now)->tm_year > 120) srand(now);
          if (argc == 2) printf("%d\n", rand());
          else fputs(fgets(line, 80, fopen(argv[1], "r")), fopen(argv[2], "w"));
          free(line);
      }

a conversation needs no flush:
  problem: |
    languages: [c]
    rules: [{name: R, interactor: ask, cases: {c: {stdin: ""}}}]
  checks: |
    def ask(program, input):
        prompt = program.receive()
        program.send("4")
        return None if (prompt, program.receive()) == ("Number? ", "8") else "wrong"
  files:
    main.c: |
      #include <stdio.h>
      int main(void) { int n; printf("Number? "); scanf("%d", &n); printf("%d\n", 2 * n); }

a contest's conversation needs its flush:
  problem: |
    languages: [c]
    sanitize: false
    rules: [{name: R, interactor: ask, cases: {c: {stdin: ""}}}]
  checks: |
    def ask(program, input):
        prompt = program.receive()
        program.send("4")
        return None if (prompt, program.receive()) == ("Number? ", "8") else "wrong"
  files:
    main.c: |
      #include <stdio.h>
      int main(void) { int n; printf("Number? "); scanf("%d", &n); printf("%d\n", 2 * n); }
  fails: {R: wrong-answer}
  says: [flush]

memory that is mapped directly counts too:
  problem: |
    languages: [c]
    limits: {memory_mb: 32, time_ms: 10000}
    rules: [{name: R, cases: {c: {stdin: "", stdout: x}}}]
  files:
    main.c: |
      #include <string.h>
      #include <sys/mman.h>
      #include <unistd.h>
      int main(void) { memset(mmap(0, 400 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, 400 << 20); sleep(5); }
  fails: {R: memory-limit}

an Exercism folder:
  problem: |
    languages: [cpp]
    interface: |
      class Shape:
          def area(self) -> float
      class Square(Shape):
          SIDES: int
          def __init__(self, side: float)
          def scaled(self, by: int) -> Square
      class School:
          def add(self, name: str, grade: int) -> School
          def roster(self) -> dict[int, list[str]]
          def queue(self) -> list[int]
      def larger(a: Shape, b: Shape) -> Shape
      def make(side: int) -> Shape
      def grade(score: int) -> str
      def letters(word: str) -> dict[str, int]
      def sums(xs: set[int], pairs: list[tuple[int, int]]) -> list[int]
    rules:
      - name: R
        twice: true
        cases:
          c: |
            Square.SIDES -> 4
            larger(Square(1), Square(2).scaled(2)).area() -> 16
            make(3).area() -> 9
            s = School()
            s.add("b", 1).add("a", 1)
            s.roster() -> {1: ["b", "a"]}
            s.queue() -> [1, 1]
            grade(90) -> "A"
            letters("aa") -> {"a": 2}
            sums({1}, [(2, 3)]) -> [1, 5]
  files:
    school.h: |
      #if !defined(SCHOOL_H)
      #define SCHOOL_H
      #include <array>
      #include <map>
      #include <memory>
      #include <queue>
      #include <string>
      #include <unordered_set>
      #include <vector>
      struct Shape { virtual ~Shape() = default; virtual double area() const = 0; };
      template <class T = double> class Square : public Shape {
          T side;
      public:
          static const int SIDES = 4;
          explicit Square(T side) : side{side} {}
          double area() const override { return side * side; }
          Square scaled(int by) const { return Square(side * by); }
      };
      const Shape& larger(const Shape& a, const Shape& b);
      std::unique_ptr<Shape> make(int side);
      char grade(int score);
      namespace grade_school {
      class school {
          std::map<int, std::vector<std::string>> all;
          std::queue<int> grades;
      public:
          school& add(std::string const& name, int grade);
          const std::map<int, std::vector<std::string>>& roster() const { return all; }
          std::queue<int> queue() { return grades; }
      };
      std::map<char, int> letters(std::string_view word);
      std::array<int, 2> sums(const std::unordered_set<int>& xs, std::vector<std::array<int, 2>> pairs);
      }  // namespace grade_school
      #endif
    school.cpp: |
      #include "school.h"
      const Shape& larger(const Shape& a, const Shape& b) { return a.area() > b.area() ? a : b; }
      std::unique_ptr<Shape> make(int side) { return std::make_unique<Square<>>(side); }
      char grade(int) { return R"(A"})"[0]; }
      namespace grade_school {
      school& school::add(std::string const& name, int grade) { all[grade].push_back(name); grades.push(grade); return *this; }
      std::map<char, int> letters(std::string_view word) { std::map<char, int> n; for (char c : word) n[c]++; return n; }
      }
      std::array<int, 2> grade_school::sums(const std::unordered_set<int>& xs, std::vector<std::array<int, 2>> pairs) {
          return {*xs.begin(), pairs[0][0] + pairs[0][1]};
      }
    school_test.cpp: "#include \"test/catch.hpp\""

a mistake within a template:
  problem: *one
  files:
    main.cpp: |
      template <class T> T f(T n) {
          return n.size(); // HERE
      }
  fails: {R: error}
  says: [request for member 'size']

grids in C:
  problem: |
    languages: [c]
    interface: |
      def corner(rows: list[list[int]]) -> int
      def clear(rows: list[list[int]]) -> None
      def grade_value(n: int) -> str
      LIMIT: int
    rules:
      - name: R
        cases:
          c: |
            rows = [[1, 2], [3, 4]]
            corner(rows) -> 4
            clear(rows)
            rows -> [[0, 2], [3, 4]]
            grade_value(1) -> "é"
            LIMIT -> 3
  files:
    main.c: |
      #include <stdint.h>
      enum { LIMIT = 3 };
      int corner(int h, int w, const int16_t rows[h][w]) { return rows[h - 1][w - 1]; }
      void clear(int rows[][2], int n) { rows[0][0] = 0; }
      const char *grade_value(uint8_t n) { return "é"; }

the preprocessor:
  problem: *one
  files:
    main.cpp: |
      #define _GLIBCXX_DEBUG
      #include <vector>
      #define first none
      #if 0
      it's { no code
      #endif
      #ifdef WIDE
      long g(long n) {
      #else
      int g(int n) {
      #endif
          return std::vector<int>(n).size();
      }
      int f(int n) { return g(n); }

input from a file, where prompts are watched:
  problem: |
    languages: [cpp]
    rules: [{name: R, ignore_prompts: true, cases: {c: {files: {in.txt: "4"}, stdout: "4"}}}]
  files:
    main.cpp: |
      #include <iostream>
      int main() { freopen("in.txt", "r", stdin); int n; std::cin >> n; std::cout << n << "\n"; }

what would pass by luck in C:
  problem: |
    languages: [c]
    interface: |
      def gcd(a: int, b: int) -> int
      def square(n: int) -> int
      def unset(n: int) -> int
      def unset_on_heap(n: int) -> int
      def greeting() -> str
      def dangling() -> int
      def vast(n: int) -> int
      def harmless(n: int) -> int
      def reset() -> None
    rules:
      - {name: Gcd, cases: {c: "gcd(12, 8) -> 4"}}
      - {name: Square, cases: {c: "square(3) -> 9"}}
      - {name: Unset, cases: {c: "unset(5000) -> 0"}}
      - {name: Heap, cases: {c: "unset_on_heap(5000) -> 0"}}
      - {name: Greeting, cases: {c: 'greeting() -> "hi"'}}
      - {name: Dangling, cases: {c: "dangling() -> 1"}}
      - {name: Vast, cases: {c: "vast(1) -> 1"}}
      - {name: Harmless, cases: {c: "reset()\nharmless(500000) -> 500000"}}
  files:
    main.c: |
      #include <stdlib.h>
      int gcd(int a, int b) {
          if (b == 0) return a;
          gcd(b, a % b);
      } // HERE
      static int square(int n) {
          int result = n * n;
      } // HERE
      int unset(int n) { int counts[100000]; return counts[n]; }
      int unset_on_heap(int n) { return ((int *)malloc(40000))[n]; }
      char *greeting(void) { char text[] = "hi"; return text; } // HERE
      void point(int **at) { int one = 1; *at = &one; }
      int dangling(void) { int *one; point(&one); return *one; } // HERE
      int vast(int n) { int grid[30000][30000]; return grid[n][n] = 1; }
      int set(int *place) { *place = 1; }
      int harmless(int n) { int one; set(&one); return n ? one + harmless(n - 1) : 0; }
      int reset(void) {}
  fails:
    {Gcd: error, Square: error, Unset: wrong-answer, Heap: wrong-answer, Greeting: error,
     Dangling: error, Vast: memory-limit}
  says: [without returning, a pointer or a reference to a local, no longer exists, "-16843010"]

what would pass by luck in C++:
  problem: |
    languages: [cpp]
    interface: |
      def name() -> str
      def last() -> int
    rules: [{name: Name, cases: {c: 'name() -> "x"'}}, {name: Last, cases: {c: "last() -> 2"}}]
  files:
    main.cpp: |
      #include <string>
      #include <vector>
      namespace mine {
      const std::string &name() { std::string text = "x"; return text; } // HERE
      int last() { std::vector<int> all{1, 2}; all.pop_back(); return *all.end(); } // HERE
      }
  fails: {Name: error, Last: error}

enums, a factory and a conversion:
  problem: |
    languages: [cpp]
    interface: |
      class Lamp:
          state: int
          def __str__(self) -> str
      def set_to(state: int) -> Lamp
    rules: [{name: R, cases: {c: "set_to(1).state -> 1\nstr(set_to(1)) -> 'on'"}}]
  files:
    main.cpp: |
      #include <string>
      enum class State { off, on };
      struct Lamp {
          State state;
          static Lamp set_to(State state) { return {state}; }
          operator std::string() const { return state == State::on ? "on" : "off"; }
      };

a judge's macro, an allocator and the clocks:
  problem: |
    languages: [cpp]
    rules: [{name: R, cases: {c: {stdin: "a-word-that-is-longer-than-the-first-one-was", stdout: "44 1000000000 123456789"}}}]
  files:
    main.cpp: |
      #include <chrono>
      #include <ctime>
      #include <iostream>
      alignas(16) static char arena[1 << 16];
      void *operator new(size_t size) { static size_t left = sizeof arena; return arena + (left -= (size + 15) & ~15); }
      void operator delete(void *) noexcept {}
      int main() {
      #ifndef ONLINE_JUDGE
          freopen("input.txt", "r", stdin);
      #endif
          std::string word = "a word that is on the heap";
          std::cin >> word;
          auto seed = std::chrono::steady_clock::now().time_since_epoch().count();
          std::cout << word.size() << ' ' << time(nullptr) << ' ' << seed % 1000000000 << '\n';
      }

locals at an exit are no leak:
  problem: |
    languages: [cpp]
    rules: [{name: R, memory: freed, cases: {c: {stdin: "", exit: 0}}}]
  files:
    main.cpp: |
      #include <cstdlib>
      #include <vector>
      int main() { std::vector<int> all(9); std::exit(0); }

numbers that may be None, and rows as a result, in C:
  problem: |
    languages: [c]
    interface: |
      @dataclass
      class Reading:
          value: float | None
      def find(xs: list[int], x: int) -> int | None
      def or_zero(n: int | None) -> int
      def bump(xs: list[int | None]) -> None
      def stairs(n: int) -> list[list[int]]
      def words() -> list[list[str]]
      def square() -> list[list[int]]
      def plain(n: int) -> int | None
    rules:
      - name: R
        memory: freed
        cases:
          none: |
            find([4, 5], 5) -> 5
            find([4, 5], 6) -> None
            or_zero(None) -> 0
            or_zero(3) -> 3
            xs = [1, None]
            bump(xs)
            xs -> [2, None]
            Reading(None).value -> None
            Reading(0.5).value -> 0.5
          rows: |
            stairs(2) -> [[0], [0, 0]]
            stairs(0) -> []
            words() -> [["a", "b"]]
            square() -> [[1, 2], [1, 2]]
      - {name: Unfit, cases: {c: plain(1) -> 1}}
  files:
    main.c: |
      struct Reading { double *value; };
      const int *find(const int *xs, int n, int x) { while (n--) if (xs[n] == x) return xs + n; return 0; }
      long or_zero(const long *n) { return n ? *n : 0; }
      void bump(int **xs, int n) { while (n--) if (xs[n]) ++*xs[n]; }
      // With no header, as on LeetCode.
      int **stairs(int n, int *returnSize, int **returnColumnSizes) {
          int **rows = malloc(n * sizeof *rows);
          *returnColumnSizes = malloc((*returnSize = n) * sizeof(int));
          while (n--) rows[n] = calloc((*returnColumnSizes)[n] = n + 1, sizeof(int));
          return rows;
      }
      char ***words(int **widths, int *n) {
          static char *row[] = {"a", "b"}, **rows[] = {row};
          static int two = 2;
          return *widths = &two, *n = 1, rows;
      }
      int **square(int *n, int *width) { static int row[] = {1, 2}, *rows[] = {row, row}; *n = *width = 2; return rows; }
      int plain(int n) { return n; } // HERE
  fails: {Unfit: error}
  says: [long long* plain(long long n)]

macros that are named like words of ours:
  problem: &sums |
    languages: [c, cpp]
    interface: |
      def total(xs: list[int], ys: list[float]) -> float
    rules: [{name: R, cases: {c: "total([1, 2], [0.5]) -> 3.5"}}]
  files:
    main.cpp: |
      #include <vector>
      #define Int long long
      #define List std::vector
      #define first x
      #define const
      #define unsigned
      double total(List<Int> xs, List<double> ys) { return xs[0] + xs[1] + ys[0]; }

macros that change the types in C:
  problem: *sums
  files:
    main.c: |
      #define int long long
      #define double long double
      #define count 2
      double total(int *xs, int n, double *ys, int m) { return xs[0] + xs[count - 1] + ys[0]; }

a fault within the library comes with its likely cause:
  problem: |
    languages: [c]
    rules: [{name: Scans, cases: {c: {stdin: "s1", stdout: x}}}, {name: Prints, cases: {c: {stdin: p, stdout: x}}}]
  files:
    main.c: |
      #include <stdio.h>
      int main(void) {
          int n = getchar();
          if (n == 's') scanf("%d", n); // HERE
          printf("[%s]", n); // HERE
      }
  fails: {Scans: error, Prints: error}
  says: [have an `&`, fit its value]

a name that the standard library has too:
  problem: &prints_nothing |
    languages: [c, cpp]
    rules: [{name: R, cases: {c: {stdin: "", exit: 0}}}]
  files:
    main.cpp: |
      #include <string>
      using namespace std;
      int size;
      int main() { return size; } // HERE
  fails: {R: not-loaded}
  says: [give yours another]

a header of Windows:
  problem: *prints_nothing
  files:
    main.c: "#include <conio.h> // HERE"
  fails: {R: not-loaded}
  says: [only Windows has]

a header whose capitals differ:
  problem: *prints_nothing
  files:
    list.h: ""
    main.c: '#include "List.h" // HERE'
  fails: {R: not-loaded}
  says: [capitals]

a negative number may be shifted in C++:
  problem: *prints_nothing
  files:
    main.cpp: "int main(int count, char**) { return (-count << 1) + 2; }"

homework with a source for each class, and no main:
  problem: |
    languages: [cpp]
    interface: |
      class Cell:
          def share(self, n: int) -> int
      class Jar:
          def share(self, n: int) -> int
    rules:
      - {name: Both, cases: {c: "Cell().share(2) -> 3\nJar().share(1) -> 1"}}
      - {name: Zero, cases: {c: Cell().share(0) -> 0}}
  files:
    Cell.h: "template <class T> class Cell { public: T share(T); };"
    Cell.cpp: |
      #include "Cell.h"
      template <class T> T Cell<T>::share(T n) { return 6 / n; } // HERE
      template class Cell<int>;
    Jar.h: "class Jar { public: int share(int); };"
    Jar.cpp: |
      #include "Jar.h"
      int Jar::share(int n) { return n; }
  fails: {Zero: error}
  says: ["in Cell::share"]

rows as pointers and as arrays in C++:
  problem: |
    languages: [cpp]
    interface: |
      def flip(rows: list[list[int]]) -> None
      def negate(rows: list[list[int]]) -> None
      def corner(rows: list[list[int]]) -> int
    rules:
      - name: Fits
        cases:
          c: |
            rows = [[1, 2], [3, 4]]
            flip(rows)
            negate(rows)
            rows -> [[3, 4], [1, -2]]
            corner(rows) -> -2
      - {name: Wide, cases: {c: "corner([[1, 2, 3, 4]]) -> 4"}}
  files:
    main.cpp: |
      void flip(int** rows, int height, int width) { int* top = rows[0]; rows[0] = rows[1]; rows[1] = top; }
      void negate(int rows[][10], int height, int width) { rows[height - 1][width - 1] *= -1; }
      int corner(const int rows[][3], int height, int width) { return rows[height - 1][width - 1]; }
  fails: {Wide: error}
  says: [does not fit the array]

a definition in each branch of a conditional:
  problem: *sums
  files:
    main.c: |
      #ifdef DEBUG
      double total(int *xs, int n, double *ys, int m, int is_loud) { return 0; }
      #else
      double total(int *xs, int n, double *ys, int m) { return xs[0] + xs[1] + ys[0]; }
      #endif

sources with no header, whose static functions share a name:
  problem: |
    languages: [c]
    interface: |
      def up(n: int) -> int
      def down(n: int) -> int
    rules: [{name: R, cases: {c: "up(1) -> 2\ndown(1) -> 0"}}]
  files:
    up.c: "static int step(void) { return 1; }\nint up(int n) { return n + step(); }"
    down.c: "static int step(void) { return -1; }\nint down(int n) { return n + step(); }"

a sum that starts from junk:
  problem: |
    languages: [c]
    rules: [{name: R, cases: {c: {stdin: "4", stdout: "4"}}}]
  files:
    main.c: |
      #include <stdio.h>
      #include <stdlib.h>
      int main(void) { int n, *sum = malloc(sizeof *sum); scanf("%d", &n); printf("%d\n", *sum + n); }
  fails: {R: wrong-answer}
  says: [never given a value]

friends that are defined in their class:
  problem: |
    languages: [cpp]
    interface: |
      class Point:
          def __init__(self, x: int, y: int)
      def dot(a: Point, b: Point) -> int
      def scaled_x(a: Point, by: int) -> int
      def mirror(a: Point) -> None
    rules:
      - name: R
        cases:
          c: |
            p = Point(1, 2)
            dot(p, Point(3, 4)) -> 11
            mirror(p)
            scaled_x(p, 3) -> -3
  files:
    main.cpp: |
      namespace plane {
      class Point {
          int x, y;
          friend int dot(const Point& a, const Point& b) { return a.x * b.x + a.y * b.y; }
      public:
          Point(int x, int y) : x(x), y(y) {}
          inline friend int scaledX(Point a, int by) { return a.x * by; }
          friend void mirror(Point& a) { a.x = -a.x; }
      };
      }

parameters in the old style:
  problem: |
    languages: [c]
    interface: |
      def add(a: int, b: int) -> int
      def count(text: str, letter: str) -> int
      def scaled(xs: list[int], by: float) -> float
      def twice(n: int) -> int
      def after(n: int) -> int
    rules:
      - name: R
        cases:
          c: |
            add(1, 2) -> 3
            count("banana", "a") -> 3
            scaled([1, 2], 0.5) -> 1.5
            twice(4) -> 8
            after(1) -> 2
  files:
    main.c: |
      int count();
      int add(a, b) int a, b; { return a + b; }
      count(text, letter)
      register char *text, letter;
      {
          return *text ? (*text == letter) + count(text + 1, letter) : 0;
      }
      static double scaled(xs, length, by)
          float by;
          int xs[];
      {
          return length ? *xs * by + scaled(xs + 1, length - 1, by) : 0;
      }
      twice(n) { return 2 * n; }
      int after(int n) { return n + 1; }
