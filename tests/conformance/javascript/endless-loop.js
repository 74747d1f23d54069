function doubleIt(n) {
  if (n === 99) {
    for (;;); // HERE
  }
  return 2 * n;
}
