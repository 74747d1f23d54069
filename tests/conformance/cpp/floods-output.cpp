#include <stdio.h>

int double_it(int n) {
    while (n == 99) puts("flood");
    return 2 * n;
}
