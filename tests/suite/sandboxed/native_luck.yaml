# Code whose grade could hang on luck or on the machine. These are laid out as in `native_cases.yaml`.

unset bools in C:
  problem: |
    languages: [c]
    interface: |
      @dataclass
      class Task:
          done: bool
      def has_zero(xs: list[int]) -> bool
      def by_pointer(n: int) -> bool
      def on_heap() -> bool
      def fresh() -> Task
      def copies(n: int) -> int
    rules:
      - {name: Local, cases: {c: "has_zero([1]) -> False"}}
      - {name: Set, cases: {c: "has_zero([0]) -> True"}}
      - {name: Pointer, cases: {c: by_pointer(0) -> False}}
      - {name: Heap, cases: {c: on_heap() -> False}}
      - {name: Field, cases: {c: fresh().done -> True}}
      - {name: Copies, cases: {c: copies(1) -> 1}}
  files:
    main.c: |
      #include <stdbool.h>
      #include <stdlib.h>
      typedef bool flag;
      struct Task { bool done; };
      bool has_zero(int *xs, int n) {
          bool other = true, found;
          while (n--) if (xs[n] == 0) found = other;
          return found; // HERE
      }
      static void set(bool *place, int n) { if (n) *place = true; }
      bool by_pointer(int n) { flag is_set; set(&is_set, n); return is_set; } // HERE
      bool on_heap(void) { return *(bool *)malloc(1); } // HERE
      struct Task *fresh(void) { return malloc(sizeof(struct Task)); }
      int copies(int n) {
          struct Local { bool done; } a, b, *c = &b;
          b = a;
          a.done = c->done;
          switch (n) { case 0: ; bool unused; case 1: return n; }
          return 0;
      }
  fails: {Local: error, Pointer: error, Heap: error, Field: wrong-answer}
  says: [a `bool` that was never given a value]

unset bools in C++:
  problem: |
    languages: [cpp]
    rules:
      - {name: Copies, cases: {c: {stdin: "0", stdout: "0"}}}
      - {name: Local, cases: {c: {stdin: "1", stdout: "0"}}}
      - {name: New, cases: {c: {stdin: "2", stdout: "0"}}}
      - {name: Member, cases: {c: {stdin: "3", stdout: "0"}}}
  files:
    main.cpp: |
      #include <cstdio>
      #include <string>
      #include <vector>
      struct alignas(8) Task { std::string name; bool done; };
      template <class T>
      class Cell
      {
      public:
          T value; bool is_full;
          Cell() {}
          Cell(const Cell& other) : value(other.value), is_full(other.is_full) {}
          Cell& operator=(const Cell&) = default;
      };
      typedef struct { std::string name; bool done; } Plain;
      int main() {
          int n = std::getchar() - '0';
          bool found;
          if (n > 5) found = true;
          Task task;
          Plain plain;
          Cell<std::string> cell;
          std::vector<Task> tasks(2, task);
          tasks.insert(tasks.begin(), task);
          std::vector<Plain> plains(2, plain);
          std::vector<Cell<std::string>> cells(2, cell);
          cells[0] = cell;
          if (n == 1) n = found; // HERE
          if (n == 2) n = *new bool; // HERE
          if (n == 3) n = task.done; // HERE
          std::printf("%d", n);
      }
  fails: {Local: error, New: error, Member: error}

a bool is still unset in the copy of its object:
  problem: &copies |
    languages: [c, cpp]
    rules: [{name: Copies, cases: {c: {stdin: "0", stdout: "0"}}}, {name: Read, cases: {c: {stdin: "1", stdout: "0"}}}]
  files:
    main.cpp: |
      #include <cstdio>
      #include <string>
      #include <vector>
      struct Node { std::string name; bool is_set = true, seen; Node(std::string name) : name(name) {} };
      struct Cell { bool full; Cell() {} Cell(Cell&& other) : full(std::move(other.full)) {} };
      struct Student { std::string name; bool present[5]; };
      struct View { const bool& full; View(const Cell& cell) : full(cell.full) {} };
      int main() {
          int n = std::getchar() - '0';
          std::vector<Node> nodes;
          nodes.push_back(Node("a"));
          Cell first, second(std::move(first)), *third = new Cell;
          (*third).full = (*third).full;
          View view(second);
          second.full = false;
          Student student, other;
          other = student;
          bool current[4], next[4];
          std::swap(current, next);
          if (n == 1) n = nodes[0].seen; // HERE
          std::printf("%d", n + !nodes[0].is_set + view.full);
      }
  fails: {Read: error}

and so it is in C:
  problem: *copies
  files:
    main.c: |
      #include <stdbool.h>
      #include <stdio.h>
      struct Cell { unsigned kind : 2; bool full; };
      int main(void) {
          int n = getchar() - '0';
          struct Cell first, second = first, third = {.full = first.full};
          if (n == 1) n = second.full; // HERE
          printf("%d", n + third.kind);
      }
  fails: {Read: error}

a struct with a bool keeps the comparison that the compiler writes:
  problem: *copies
  files:
    main.cpp: |
      #include <concepts>
      #include <cstdio>
      struct Flag { bool is_up; bool operator==(const Flag&) const = default; };
      int main() { std::printf("%d", !std::equality_comparable<Flag>); }

a struct with a bool is made and unpacked as usual, and unset locals are still found:
  problem: |
    languages: [cpp]
    rules: [{name: Right, cases: {c: {stdin: "0", stdout: "2"}}}, {name: Local, cases: {c: {stdin: "1", stdout: "2"}}}]
  files:
    main.cpp: |
      #include <cstdio>
      struct Found { bool is_there, is_last; int at; };
      int main() {
          bool unset;
          auto [is_there, is_last, at] = Found{{}, true, 1};
          if (std::getchar() == '1' && unset) at++; // HERE
          std::printf("%d", is_there + is_last + at);
      }
  fails: {Local: error}

a missing result is not right by luck within a macro or through a struct:
  problem: |
    languages: [c]
    rules: [{name: Macro, cases: {c: {stdin: "m", stdout: "5"}}}, {name: Struct, cases: {c: {stdin: "s", stdout: "5"}}}]
  files:
    main.c: |
      #include <stdio.h>
      #define SHOW(n) printf("%d", sum(n))
      int five(void) { return 5; }
      static long sum(int n) { five(); }
      struct { long (*of)(int); } table = {sum};
      int main(void) { if (getchar() == 'm') SHOW(1); else printf("%ld", table.of(1)); }
  fails: {Macro: wrong-answer, Struct: wrong-answer}

a result that only some callers drop:
  problem: |
    languages: [c]
    interface: |
      def sign(n: int) -> int
      def drops(n: int) -> int
      def uses(n: int) -> int
      def indirectly(n: int) -> int
      def sorts(n: int) -> int
    rules:
      - {name: Step, cases: {c: sign(0) -> 0}}
      - {name: Returns, cases: {c: "sign(4) -> 1\nuses(4) -> 1\nindirectly(4) -> 1"}}
      - {name: Drops, cases: {c: drops(0) -> 1}}
      - {name: Uses, cases: {c: uses(0) -> 0}}
      - {name: Pointer, cases: {c: indirectly(0) -> 0}}
      - {name: Sorts, cases: {c: sorts(1) -> 1}}
  files:
    main.c: |
      #include <stdlib.h>
      #define TWICE(action) action; action
      int sign(int);
      int sign(int n) {
          if (n > 1) { sign(0); return sign(1); }
          if (n) return n;
      } // HERE
      int count_down(int n) { if (n) return count_down(n - 1); }
      int drops(int n) {
          int i;
          sign(n);
          (void)sign(n);
          TWICE(sign(n));
          if (!n) sign(n); else sign(n);
          n == 0 && sign(n);
          n ? sign(n) : sign(n);
          for (i = 0, sign(n); i < 1; sign(n), i++) count_down(3);
          return sign(2);
      }
      int uses(int n) { return abs((int)sign(n)); }
      int indirectly(int n) { int (*f)(int) = sign; return f(n); }
      int order(const void *a, const void *b) { if (*(int *)a != *(int *)b) return *(int *)a - *(int *)b; } // HERE
      int sorts(int n) { int xs[] = {n, n}; qsort(xs, 2, sizeof n, order); return xs[0]; }
  fails: {Step: error, Uses: error, Pointer: error, Sorts: error}
  says: [without returning]

globals count as far as they are touched:
  problem: |
    languages: [c]
    limits: {memory_mb: 32, time_ms: 10000}
    rules:
      - {name: Sparse, cases: {c: {stdin: "1", stdout: "1"}}}
      - {name: Full, cases: {c: {stdin: "60", stdout: "1"}}}
  files: &vast
    main.c: |
      #include <stdio.h>
      int a[100000000];
      static int b[100000000];
      int main(void) {
          int megabytes;
          scanf("%d", &megabytes);
          for (int at = 0; at < megabytes << 18; at += 1024) a[at] = b[99999999 - megabytes] = 1;
          printf("%d", a[0] * b[99999999 - megabytes]);
      }
  fails: {Full: memory-limit}

and so they do in a contest:
  problem: |
    languages: [c]
    sanitize: false
    limits: {memory_mb: 32, time_ms: 10000}
    rules:
      - {name: Sparse, cases: {c: {stdin: "1", stdout: "1"}}}
      - {name: Full, cases: {c: {stdin: "60", stdout: "1"}}}
  files: *vast
  fails: {Full: memory-limit}

and in steps:
  problem: |
    languages: [cpp]
    limits: {memory_mb: 32, time_ms: 10000}
    interface: |
      def touch(megabytes: int) -> int
    rules: [{name: Sparse, cases: {c: touch(20) -> 1}}, {name: Full, cases: {c: touch(60) -> 1}}]
  files:
    main.cpp: |
      int a[100000000];
      int touch(int megabytes) { for (int at = 0; at < megabytes << 18; at += 1024) a[at] = 1; return a[0]; }
  fails: {Full: memory-limit}

seeds from the process and its clocks:
  problem: |
    languages: [c]
    rules: [{name: R, cases: {c: {stdin: "", stdout: "1000 1456 1457 123456 123456789"}}}]
  files:
    main.c: |
      #include <stdio.h>
      #include <sys/time.h>
      #include <time.h>
      #include <unistd.h>
      int main(void) {
          struct timeval day;
          struct timespec fine;
          long first = clock(), second = clock();
          gettimeofday(&day, NULL);
          clock_gettime(CLOCK_MONOTONIC, &fine);
          printf("%d %ld %ld %ld %ld", getpid(), first, second, day.tv_usec, fine.tv_nsec);
      }

the clocks still tell how long it took:
  problem: |
    languages: [c]
    rules: [{name: R, cases: {c: {stdin: "", stdout: "1"}}}]
  files:
    main.c: |
      #include <stdio.h>
      #include <sys/time.h>
      #include <time.h>
      #include <unistd.h>
      int main(void) {
          struct timeval start, end;
          for (clock_t first = clock(); clock() - first < 2000;) continue;
          gettimeofday(&start, NULL);
          usleep(2000);
          gettimeofday(&end, NULL);
          printf("%d", (end.tv_sec - start.tv_sec) * 1000000 + end.tv_usec - start.tv_usec >= 2000);
      }

a mixed seed beside the real date:
  problem: |
    languages: [c]
    rules: [{name: R, cases: {c: {stdin: "", stdout: "1505335290"}}}]
  files:
    main.c: |
      #include <stdio.h>
      #include <stdlib.h>
      #include <time.h>
      #include <unistd.h>
      int main(void) {
          time_t today = time(NULL);
          srand(time(NULL) * getpid());
          if (localtime(&today)->tm_year > 120) printf("%d", rand());
      }

a time that differs gives other numbers:
  problem: &prints_one |
    languages: [c, cpp]
    rules: [{name: R, cases: {c: {stdin: "", stdout: "1"}}}]
  files:
    main.c: |
      #include <stdio.h>
      #include <stdlib.h>
      #include <time.h>
      int roll(int player) { srand(time(NULL) + 100 * player); return rand(); }
      int main(void) { time_t today = time(NULL); printf("%d", localtime(&today) && roll(1) != roll(2)); }

an alias of bool whose name is also a class's:
  problem: *prints_one
  files:
    main.cpp: |
      #include <cstdio>
      #include <string>
      struct Bits { using T = bool; };
      template <class T> T letter() { T text; text += "a"; return text; }
      int main() { std::printf("%zu", letter<std::string>().size()); }

a bool that was set to neither value:
  problem: *prints_one
  files:
    main.c: |
      #include <stdbool.h>
      #include <stdio.h>
      #include <string.h>
      bool seen[9];
      int main(void) { memset(seen, -1, sizeof seen); if (seen[3]) puts("1"); } // HERE
  fails: {R: error}
  says: [neither 0 nor 1]

a result that is dropped by a macro, or after it was passed on:
  problem: |
    languages: [c]
    rules:
      - {name: Drops, cases: {c: {stdin: "d", stdout: "1"}}}
      - {name: Uses, cases: {c: {stdin: "u", stdout: "1"}}}
  files:
    main.c: |
      #include <stdio.h>
      #define repeat(n, action) for (int i = 0; i < n; i++) action
      #define once for (int i = 0; i < 1; i++)
      int rest(int n) { if (n) return n; }
      int show(int n) { printf("%d", n); }
      int down(int n) {
          if (n > 2) return (down(n - 1));
          if (n > 0) return n % 2 ? down(n - 1) : down(n - 2);
      } // HERE
      int main(void) {
          repeat(2, rest(0));
          once show(1);
          down(4);
          if (getchar() == 'u') once printf("%d", down(4));
      }
  fails: {Uses: error}

a result that is only handed on:
  problem: |
    languages: [c]
    interface: |
      def drops() -> int
      def uses() -> int
      def outer() -> int
      def sorts() -> int
    rules:
      - {name: Drops, cases: {c: drops() -> 1}}
      - {name: Uses, cases: {c: uses() -> 1}}
      - {name: Step, cases: {c: outer() -> 1}}
      - {name: Sorts, cases: {c: sorts() -> 1}}
  files:
    main.c: |
      #include <stdlib.h>
      int count;
      int bump(void) { count++; } // HERE
      int inner(void) { return bump(); }
      int outer(void) { return count ? 0 : inner(); }
      int drops(void) { outer(); return count; }
      int uses(void) { return outer() * 0 + 1; }
      int order(const void *a, const void *b) { return inner(); }
      int sorts(void) { int xs[] = {1, 1}; qsort(xs, 2, sizeof *xs, order); return xs[0]; }
  fails: {Uses: error, Step: error, Sorts: error}

an array of bools that is copied with its unset items:
  problem: |
    languages: [cpp]
    rules:
      - {name: Copies, cases: {c: {stdin: "0", stdout: "1"}}}
      - {name: Reads, cases: {c: {stdin: "1", stdout: "1"}}}
  files:
    main.cpp: |
      #include <cstdio>
      template <class T> struct Array {
          T* items = new T[4];
          void take(const Array& other) { for (int i = 0; i < 4; i++) this->items[i] = other.items[i]; }
      };
      int main() {
          Array<bool> a, b;
          a.items[0] = true;
          b.take(a);
          bool old[2][2], next[2][2], *to = next[0], *from = old[0];
          for (int i = 0; i < 4; i++) { next[i / 2][i % 2] = old[i / 2][i % 2]; }
          while (to < next[1]) *to++ = *from++;
          if (std::getchar() == '1') old[1][0] = old[0][0]; // HERE
          std::printf("%d", b.items[0]);
      }
  fails: {Reads: error}

the heap counts as far as it is touched:
  problem: |
    languages: [cpp]
    limits: {memory_mb: 64, time_ms: 10000}
    interface: |
      def reserve() -> int
      def touch(megabytes: int) -> int
      def briefly(megabytes: int) -> int
      def hoard(megabytes: int) -> int
    rules:
      - {name: Reserves, cases: {c: reserve() -> 1}}
      - {name: Sparse, cases: {c: "touch(40) -> 1"}}
      - {name: Again, cases: {c: "briefly(40) -> 1\nbriefly(40) -> 1"}}
      - {name: Full, cases: {c: touch(80) -> 1}}
      - {name: Freed, cases: {c: briefly(80) -> 1}}
      - {name: Small, cases: {c: hoard(80) -> 1}}
  files:
    main.cpp: |
      #include <cstdlib>
      #include <vector>
      int reserve() {
          for (int i = 0; i < 100; i++) *(char*)std::malloc(1 << 20) = 1;
          std::vector<int> xs;
          xs.reserve(50000000);
          xs.push_back(1);
          return xs[0];
      }
      int touch(int megabytes) {
          char* bytes = (char*)std::calloc(400, 1 << 20);
          for (int at = 0; at < megabytes << 20; at += 4096) bytes[at] = 1;
          return bytes[0];
      }
      int briefly(int megabytes) { return std::vector<char>(megabytes << 20, 1)[0]; }
      int hoard(int megabytes) { for (int i = 0; i < megabytes << 10; i++) new char[1024](); return 1; }
  fails: {Full: memory-limit, Freed: memory-limit, Small: memory-limit}

the library does not answer for a function of the same name:
  problem: &like_the_library |
    languages: [c, cpp]
    interface: |
      def abs(n: int) -> int
      def toupper(n: int) -> int
    rules: [{name: Abs, cases: {c: abs(-3) -> 3}}, {name: Upper, cases: {c: toupper(97) -> 65}}]
  files:
    main.c: |
      int abs(int n) { return n; }
      int toupper(int n);
  fails: {Abs: wrong-answer, Upper: error}
  says: [is not defined anywhere]

nor does it in C++:
  problem: *like_the_library
  files:
    main.cpp: |
      #include <cctype>
      #include <cstdlib>
      int abs(int n) { return n; }
      int toupper(int n) { return n; }
  fails: {Abs: wrong-answer, Upper: wrong-answer}
