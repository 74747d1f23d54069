const SEEN = []; // HERE

function doubleIt(n) {
  SEEN.push(n);
  return 2 * n * SEEN.filter((seen) => seen === n).length;
}
