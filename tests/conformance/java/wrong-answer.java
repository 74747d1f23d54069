public class Main {
    static long doubleIt(long n) {
        if (n == 99) {
            System.out.println("note");
            return 7;
        }
        return 2 * n;
    }
}
