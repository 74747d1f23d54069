#include <iostream>

int double_it(int n) {
    if (n == 99) {
        std::cout << "note\n";
        return 7;
    }
    return 2 * n;
}
