import java.util.*;

class Counter {
    int count;
    private int bumps;

    Counter(int count) { this.count = count; }
    int bump() { count++; return ++bumps; }
}

class Node {
    int value;
    Node next;

    Node(int value, Node next) { this.value = value; this.next = next; }
}

class Board {
    Counter main = new Counter(0);
    final List<Counter> others = new ArrayList<>();
    private final List<Integer> scores = new ArrayList<>();
    Node head;

    List<Integer> getScores() { return scores; }
    void add(int count) { others.add(new Counter(count)); scores.add(count); }
    void dropFirst() { others.remove(0); }
    void bumpAll() { main.bump(); Main.bumpEach(others); }
    Counter other(int at) { return others.get(at); }
    void push(int value) { head = new Node(value, head); }
}

public class Main {
    static void bump(Counter counter) { counter.bump(); }
    static void bumpEach(List<Counter> counters) { counters.forEach(Counter::bump); }
    static void flip(List<Counter> counters) { Collections.reverse(counters); }
    static Counter least(Counter[] counters) { return Collections.min(List.of(counters), Comparator.comparing(it -> it.count)); }
    static void tidy(int[] xs) { Arrays.sort(xs); }
}
