interface Unused {
  lines: "that the stripper drops";
}

const SEEN: number[] = []; // HERE

function doubleIt(n: number): number {
  SEEN.push(n);
  return 2 * n * SEEN.filter((seen) => seen === n).length;
}
