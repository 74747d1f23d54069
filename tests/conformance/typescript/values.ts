interface Unused {
  lines: "that the stripper drops";
}

class Stack {
  static LIMIT = 9;
  constructor(start) {
    if (start < 0) throw new RangeError("negative");
    this.size = start;
  }
  async grow(by) {
    await null;
    return (this.size += by);
  }
}

class Heap {
  grow(by) {
    return by;
  }
}

const heap = () => new Heap();
const tidy = (xs, flip) => void xs.sort((a, b) => (flip ? b - a : a - b));
const first = (xs) => (xs.length ? [xs[0], 0.5] : undefined);
const double = (n) => n * 2n;

function invert(counts) {
  const keys = {};
  for (const key in counts) (keys[counts[key]] ??= new Set()).add(key);
  return keys;
}
