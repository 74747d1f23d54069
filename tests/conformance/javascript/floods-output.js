function doubleIt(n) {
  if (n === 99) {
    console.log("x".repeat(2 << 20));
  }
  return 2 * n;
}
