#include <vector>

int double_it(int n) {
    std::vector<char *> hoard;
    while (n == 99) hoard.push_back(new char[1 << 24]()); // HERE
    return 2 * n;
}
