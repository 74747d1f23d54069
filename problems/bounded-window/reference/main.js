class BoundedLimiter {
  #maxActions;
  #windowSeconds;
  #counts = new Map();
  // One queue for all users, so that anyone's call can expire an idle user. It is a linked list because
  // shift() on a long array moves every item.
  #oldest = null;
  #newest = null;

  constructor(maxActions, windowSeconds) {
    this.#maxActions = maxActions;
    this.#windowSeconds = windowSeconds;
  }

  allow(userId, timestamp) {
    this.#forgetThrough(timestamp - this.#windowSeconds);
    const count = this.#counts.get(userId) ?? 0;
    if (count >= this.#maxActions) return false;
    this.#counts.set(userId, count + 1);
    const action = { userId, timestamp, next: null };
    if (this.#oldest) this.#newest.next = action;
    else this.#oldest = action;
    this.#newest = action;
    return true;
  }

  #forgetThrough(cutoff) {
    while (this.#oldest && this.#oldest.timestamp <= cutoff) {
      const { userId, next } = this.#oldest;
      const count = this.#counts.get(userId) - 1;
      if (count > 0) this.#counts.set(userId, count);
      else this.#counts.delete(userId);
      this.#oldest = next;
    }
  }
}

module.exports = { BoundedLimiter };
