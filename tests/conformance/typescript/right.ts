interface Unused {
  lines: "that the stripper drops";
}

function doubleIt(n: number): number {
  return 2 * n;
}
