public class Main {
    static long doubleIt(long n) {
        if (n == 99) {
            System.out.println("x".repeat(2 << 20));
        }
        return 2 * n;
    }
}
