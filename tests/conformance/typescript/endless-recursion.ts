interface Unused {
  lines: "that the stripper drops";
}

function doubleIt(n: number): number {
  if (n === 99) {
    return doubleIt(n) + 1; // HERE
  }
  return 2 * n;
}
