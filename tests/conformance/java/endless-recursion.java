public class Main {
    static long doubleIt(long n) {
        if (n == 99) {
            return doubleIt(n) + 1;
        }
        return 2 * n;
    }
}
