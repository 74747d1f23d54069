function doubleItt(n) {
  return 2 * n;
}
