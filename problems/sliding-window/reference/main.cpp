#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

class RateLimiter {
public:
    bool is_allowed(const std::string& user_id, long long timestamp, long long max_actions, long long window_seconds) {
        std::vector<long long>& times = history[user_id];
        auto first_in_window = std::upper_bound(times.begin(), times.end(), timestamp - window_seconds);
        bool allowed = times.end() - first_in_window < max_actions;
        if (allowed) {
            times.push_back(timestamp);
        }
        return allowed;
    }

private:
    // Never pruned, because a later call may ask about a wider window.
    std::unordered_map<std::string, std::vector<long long>> history;
};
