#include <stdlib.h>
#include <string.h>

int double_it(int n) {
    while (n == 99) memset(malloc(1 << 24), 1, 1 << 24); // HERE
    return 2 * n;
}
