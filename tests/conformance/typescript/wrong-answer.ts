interface Unused {
  lines: "that the stripper drops";
}

function doubleIt(n: number): number {
  if (n === 99) {
    console.log("note");
    return 7;
  }
  return 2 * n;
}
