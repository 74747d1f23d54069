interface Unused {
  lines: "that the stripper drops";
}

class Counter {
  constructor(count) { this.count = count; this.bumps = 0; }
  bump() { this.count += 1; return ++this.bumps; }
}
class Node {
  constructor(value, next) { this.value = value; this.next = next; }
}
class Board {
  constructor() { this.main = new Counter(0); this.others = []; this.scores = []; this.head = null; }
  add(count) { this.others.push(new Counter(count)); this.scores.push(count); }
  dropFirst() { this.others.shift(); }
  bumpAll() { bumpEach([this.main, ...this.others]); }
  other(at) { return this.others[at]; }
  push(value) { this.head = new Node(value, this.head); }
}
function bump(counter) { counter.bump(); }
function bumpEach(counters) { counters.forEach(bump); }
function flip(counters) { counters.reverse(); }
function least(counters) { return counters.reduce((a, b) => (b.count < a.count ? b : a)); }
function tidy(xs) { xs.sort((a, b) => a - b); }
