function doubleIt(n) {
  if (n === 99) {
    return doubleIt(n) + 1; // HERE
  }
  return 2 * n;
}
