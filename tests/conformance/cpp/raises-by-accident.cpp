#include <vector>

int first(std::vector<int> xs) {
    return xs.at(0); // HERE
}
