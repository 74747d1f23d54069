#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>
using namespace std;

struct Stack {
    static constexpr int LIMIT = 9;
    int size;
    explicit Stack(int start) : size{start} {
        if (start < 0) throw invalid_argument("negative");
    }
    int grow(int by) { return size += by; }
};

class Heap {
    long items = 0;

public:
    long grow(long by = 2) { return items += by; }
};

Heap heap() { return {}; }

void tidy(vector<int> &xs, bool flip) {
    sort(xs.begin(), xs.end());
    if (flip) reverse(xs.begin(), xs.end());
}

map<int, set<string>> invert(const map<string, int> &counts) {
    map<int, set<string>> inverted;
    for (auto &[word, count] : counts) inverted[count].insert(word);
    return inverted;
}

optional<pair<string, double>> first(vector<string> xs) {
    if (xs.empty()) return nullopt;
    return {{xs[0], 0.5}};
}

// `double` is a keyword.
__int128 double_(__int128 n) { return 2 * n; }
