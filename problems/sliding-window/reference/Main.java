import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

class RateLimiter {
    // Never pruned, because a later call may ask about a wider window.
    private final Map<String, List<Long>> history = new HashMap<>();

    public boolean isAllowed(String userId, long timestamp, long maxActions, long windowSeconds) {
        history.putIfAbsent(userId, new ArrayList<>());
        List<Long> times = history.get(userId);
        // The times are in order, so the window is full if the oldest that would fill it is inside.
        long oldest = times.size() - maxActions;
        if (maxActions <= 0 || oldest >= 0 && times.get((int) oldest) > timestamp - windowSeconds) return false;
        times.add(timestamp);
        return true;
    }
}
