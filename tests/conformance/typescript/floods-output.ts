interface Unused {
  lines: "that the stripper drops";
}

function doubleIt(n: number): number {
  if (n === 99) {
    console.log("x".repeat(2 << 20));
  }
  return 2 * n;
}
