public class Main {
    static long doubleIt(long n) {
        if (n == 99) {
            (]; // HERE
        }
        return 2 * n;
    }
}
