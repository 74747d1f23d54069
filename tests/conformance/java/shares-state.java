import java.util.*;

public class Main {
    static final List<Long> SEEN = new ArrayList<>(); // HERE

    static long doubleIt(long n) {
        SEEN.add(n);
        return 2 * n * Collections.frequency(SEEN, n);
    }
}
