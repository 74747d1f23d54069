#include <stdexcept>

int double_it(int n) {
    if (n == 99) throw std::invalid_argument("too large"); // HERE
    return 2 * n;
}
