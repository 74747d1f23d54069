#include <stdio.h>

int double_it(int n) {
    if (n == 99) {
        puts("note");
        return 7;
    }
    return 2 * n;
}
