class Main {
    static int first(int[] xs) {
        return xs[0]; // HERE
    }
}
