interface Unused {
  lines: "that the stripper drops";
}

function doubleIt(n: number): number {
  if (n === 99) {
    Buffer.alloc(1 << 30);
  }
  return 2 * n;
}
