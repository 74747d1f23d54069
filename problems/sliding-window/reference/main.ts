export class RateLimiter {
  // Never pruned, because a later call may ask about a wider window.
  private readonly history = new Map<string, number[]>();

  isAllowed(userId: string, timestamp: number, maxActions: number, windowSeconds: number): boolean {
    if (!this.history.has(userId)) this.history.set(userId, []);
    const times = this.history.get(userId)!;
    const expired = times.findLastIndex((time) => time <= timestamp - windowSeconds) + 1;
    if (times.length - expired >= maxActions) return false;
    times.push(timestamp);
    return true;
  }
}
