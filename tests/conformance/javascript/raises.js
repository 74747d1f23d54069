function doubleIt(n) {
  if (n === 99) {
    throw new Error("too large"); // HERE
  }
  return 2 * n;
}
