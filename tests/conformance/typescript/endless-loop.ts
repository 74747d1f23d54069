interface Unused {
  lines: "that the stripper drops";
}

function doubleIt(n: number): number {
  if (n === 99) {
    for (;;); // HERE
  }
  return 2 * n;
}
