public class Main {
    static long doubleIt(long n) {
        if (n == 99) {
            return new byte[1 << 30].length;
        }
        return 2 * n;
    }
}
