interface Unused {
  lines: "that the stripper drops";
}

function doubleIt(n: number): number {
  if (n === 99) {
    throw new Error("too large"); // HERE
  }
  return 2 * n;
}
