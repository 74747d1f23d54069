export class LRUCache<K, V> {
  // A Map keeps insertion order, so the least recently used key is first.
  private readonly entries = new Map<K, V>();

  constructor(private readonly capacity: number) {
    if (capacity < 1) throw new RangeError("capacity must be at least 1");
  }

  get(key: K): V | null {
    const value = this.entries.get(key);
    if (value === undefined) return null;
    this.put(key, value);
    return value;
  }

  put(key: K, value: V): void {
    this.entries.delete(key);
    this.entries.set(key, value);
    if (this.entries.size > this.capacity) {
      const [oldest] = this.entries.keys();
      this.entries.delete(oldest);
    }
  }

  size(): number {
    return this.entries.size;
  }
}
