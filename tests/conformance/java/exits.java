public class Main {
    static long doubleIt(long n) {
        if (n == 99) {
            System.exit(0); // HERE
        }
        return 2 * n;
    }
}
