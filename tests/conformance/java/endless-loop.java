public class Main {
    static long doubleIt(long n) {
        if (n == 99) {
            while (n > 1) n |= 2; // HERE
        }
        return 2 * n;
    }
}
