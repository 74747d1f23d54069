class Solution {
    int doubleIt(int n) {
        return 2 * n;
    }
}
