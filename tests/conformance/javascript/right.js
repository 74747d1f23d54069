function doubleIt(n) {
  return 2 * n;
}
