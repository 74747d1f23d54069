public class Main {
    static long doubleIt(long n) {
        if (n == 99) {
            throw new IllegalStateException("too large"); // HERE
        }
        return 2 * n;
    }
}
