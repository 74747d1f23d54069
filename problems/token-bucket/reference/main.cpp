#include <algorithm>
#include <iostream>
#include <string>
#include <unordered_map>

// Buckets count thousandths of a token, so they gain exactly `rate` of them each millisecond.
constexpr long long SCALE = 1000;

struct Bucket {
    long long level;
    long long updated;
};

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    long long capacity, rate;
    std::cin >> capacity >> rate;
    const long long full = capacity * SCALE;

    std::unordered_map<std::string, Bucket> buckets;
    long long allowed = 0, requests = 0, now, cost;
    for (std::string client; std::cin >> now >> client >> cost; requests++) {
        Bucket& bucket = buckets.try_emplace(client, Bucket{full, now}).first->second;
        bucket = {std::min(full, bucket.level + (now - bucket.updated) * rate), now};
        const bool is_allowed = bucket.level >= cost * SCALE;
        if (is_allowed) {
            bucket.level -= cost * SCALE;
            allowed++;
        }
        std::cout << (is_allowed ? "allow " : "deny ") << bucket.level / SCALE << '\n';
    }
    std::cout << "allowed " << allowed << " of " << requests << '\n';
}
