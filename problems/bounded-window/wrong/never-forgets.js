// Gives the right answers quickly, but keeps every action of every user.

class BoundedLimiter {
  constructor(maxActions, windowSeconds) {
    this.maxActions = maxActions;
    this.windowSeconds = windowSeconds;
    this.history = new Map();
  }

  allow(userId, timestamp) {
    const times = this.history.get(userId) ?? [];
    if (times.length >= this.maxActions && timestamp - times.at(-this.maxActions) < this.windowSeconds) return false;
    times.push(timestamp);
    this.history.set(userId, times);
    return true;
  }
}

module.exports = { BoundedLimiter };
