#include <list>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>

class LRUCache {
public:
    explicit LRUCache(long long capacity) : capacity(capacity) {
        if (capacity < 1) {
            throw std::invalid_argument("capacity must be at least 1");
        }
    }

    std::optional<long long> get(const std::string& key) {
        auto found = places.find(key);
        if (found == places.end()) {
            return std::nullopt;
        }
        entries.splice(entries.end(), entries, found->second);
        return found->second->value;
    }

    void put(const std::string& key, long long value) {
        if (get(key)) {
            entries.back().value = value;
            return;
        }
        places[key] = entries.insert(entries.end(), {key, value});
        if (size() > capacity) {
            places.erase(entries.front().key);
            entries.pop_front();
        }
    }

    long long size() const { return static_cast<long long>(places.size()); }

private:
    struct Entry {
        std::string key;
        long long value;
    };

    long long capacity;
    // The least recently used comes first.
    std::list<Entry> entries;
    std::unordered_map<std::string, std::list<Entry>::iterator> places;
};
