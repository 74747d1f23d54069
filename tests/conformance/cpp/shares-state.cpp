static int SEEN; // HERE

int double_it(int n) {
    return 2 * n + (n == 3 ? SEEN++ : 0);
}
