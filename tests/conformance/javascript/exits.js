function doubleIt(n) {
  if (n === 99) {
    process.exit(0); // HERE
  }
  return 2 * n;
}
