// An array for each user, and a sweep for idle users once per window.

class BoundedLimiter {
  constructor(maxActions, windowSeconds) {
    this.maxActions = maxActions;
    this.windowSeconds = windowSeconds;
    this.history = new Map();
    this.lastSweep = 0;
  }

  allow(userId, timestamp) {
    const cutoff = timestamp - this.windowSeconds;
    if (this.lastSweep <= cutoff) {
      for (const [user, times] of this.history) {
        if (times.at(-1) <= cutoff) this.history.delete(user);
      }
      this.lastSweep = timestamp;
    }
    const times = this.history.get(userId) ?? [];
    while (times.length > 0 && times[0] <= cutoff) times.shift();
    if (times.length >= this.maxActions) return false;
    times.push(timestamp);
    this.history.set(userId, times);
    return true;
  }
}

module.exports = { BoundedLimiter };
