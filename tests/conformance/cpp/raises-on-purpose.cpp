#include <stdexcept>
#include <vector>

int first(const std::vector<int> &xs) {
    if (xs.empty()) throw std::invalid_argument("the list is empty");
    return xs[0];
}
