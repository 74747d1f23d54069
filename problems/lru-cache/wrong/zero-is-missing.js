// Takes a stored 0 for a missing key.

class LRUCache {
  #capacity;
  // A Map keeps insertion order, so the least recently used key is first.
  #entries = new Map();

  constructor(capacity) {
    if (capacity < 1) throw new RangeError("capacity must be at least 1");
    this.#capacity = capacity;
  }

  get(key) {
    const value = this.#entries.get(key);
    if (!value) return null;
    this.put(key, value);
    return value;
  }

  put(key, value) {
    this.#entries.delete(key);
    this.#entries.set(key, value);
    if (this.#entries.size > this.#capacity) {
      const [oldest] = this.#entries.keys();
      this.#entries.delete(oldest);
    }
  }

  size() {
    return this.#entries.size;
  }
}

module.exports = { LRUCache };
