class Solution {
    int doubleItt(int n) {
        return 2 * n;
    }
}
