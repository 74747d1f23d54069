// Keeps the history in a module variable, where every limiter shares it.

const actions = new Map();

class RateLimiter {
  isAllowed(userId, timestamp, maxActions, windowSeconds) {
    if (!actions.has(userId)) actions.set(userId, []);
    const times = actions.get(userId);
    const expired = times.findLastIndex((time) => time <= timestamp - windowSeconds) + 1;
    if (times.length - expired >= maxActions) return false;
    times.push(timestamp);
    return true;
  }
}

module.exports = { RateLimiter };
