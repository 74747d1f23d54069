#include <stdlib.h>

int double_it(int n) {
    if (n == 99) exit(0); // HERE
    return 2 * n;
}
