import java.util.LinkedHashMap;
import java.util.Map;

class LRUCache {
    private final long capacity;
    // In order of access, so the least recently used key is first.
    private final Map<String, Long> entries = new LinkedHashMap<>(16, 0.75f, true);

    public LRUCache(long capacity) {
        if (capacity < 1) throw new IllegalArgumentException("capacity must be at least 1");
        this.capacity = capacity;
    }

    public Long get(String key) {
        return entries.get(key);
    }

    public void put(String key, long value) {
        entries.put(key, value);
        if (entries.size() > capacity) entries.remove(entries.keySet().iterator().next());
    }

    public long size() {
        return entries.size();
    }
}
