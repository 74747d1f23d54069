#include <assert.h>

int double_it(int n) {
    assert(n < 99 && "too large"); // HERE
    return 2 * n;
}
