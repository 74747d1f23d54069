#include <algorithm>
#include <memory>
#include <vector>

struct Counter {
    int count, bumps = 0;
    explicit Counter(int count) : count(count) {}
    int bump() { return ++count, ++bumps; }
};
using Shared = std::shared_ptr<Counter>;

struct Node {
    int value;
    std::unique_ptr<Node> next;
};

struct Board {
    Shared main = std::make_shared<Counter>(0);
    std::vector<Shared> others;
    std::vector<int> scores;
    std::unique_ptr<Node> head;

    void add(int count) {
        others.push_back(std::make_shared<Counter>(count));
        scores.push_back(count);
    }
    void drop_first() { others.erase(others.begin()); }
    void bump_all() {
        main->bump();
        for (auto &other : others) other->bump();
    }
    Counter &other(int at) { return *others[at]; }
    void push(int value) { head.reset(new Node{value, std::move(head)}); }
};

void bump(Counter &counter) { counter.bump(); }

void bump_each(const std::vector<Counter *> &counters) {
    for (auto counter : counters) counter->bump();
}

void flip(std::vector<Shared> &counters) { std::reverse(counters.begin(), counters.end()); }

Shared least(std::vector<Shared> counters) {
    return *std::min_element(counters.begin(), counters.end(), [](auto a, auto b) { return a->count < b->count; });
}

void tidy(std::vector<int> &xs) { std::sort(xs.begin(), xs.end()); }
