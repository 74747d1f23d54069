#include <assert.h>

int first(const int *xs, int n) {
    assert(n > 0 && "the list is empty");
    return xs[0];
}
