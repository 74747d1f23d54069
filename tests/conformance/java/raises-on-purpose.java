class Main {
    static int first(int[] xs) {
        if (xs.length == 0) throw new IllegalArgumentException("it is empty");
        return xs[0];
    }
}
