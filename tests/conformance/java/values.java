import java.math.BigInteger;
import java.util.*;

class Stack {
    static final int LIMIT = 9;
    private int count;

    Stack(int start) {
        if (start < 0) throw new IllegalArgumentException("negative");
        count = start;
    }

    int size() { return count; }
    int grow(int by) { return count += by; }
}

class Heap {
    byte grow(byte by) { return by; }
}

public class Main {
    record Found(String text, float weight) {}

    static Heap heap() { return new Heap(); }

    static <T extends Comparable<? super T>> void tidy(List<T> xs, boolean flip) {
        Collections.sort(xs);
        if (flip) Collections.reverse(xs);
    }

    static Map<Integer, Set<Character>> invert(HashMap<Character, Integer> counts) {
        Map<Integer, Set<Character>> keys = new TreeMap<>();
        counts.forEach((key, count) -> keys.computeIfAbsent(count, unused -> new HashSet<>()).add(key));
        return keys;
    }

    static Optional<Found> first(String... xs) { return Arrays.stream(xs).findFirst().map(x -> new Found(x, 0.5f)); }

    static BigInteger double_(BigInteger n) { return n.shiftLeft(1); }

    public static void main(String[] args) {
        throw new AssertionError("a main beside the functions is never run");
    }
}
