// Keeps a count for each second in which a user acted, not an entry for each action.

class RateLimiter {
  constructor() {
    this.users = new Map();
  }

  isAllowed(userId, timestamp, maxActions, windowSeconds) {
    const counts = this.users.get(userId) ?? new Map();
    let used = 0;
    for (const [second, count] of counts) {
      if (timestamp - second < windowSeconds) used += count;
    }
    if (used >= maxActions) return false;
    counts.set(timestamp, (counts.get(timestamp) ?? 0) + 1);
    this.users.set(userId, counts);
    return true;
  }
}

module.exports = { RateLimiter };
