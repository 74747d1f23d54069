function doubleIt(n) {
  if (n === 99) {
    Buffer.alloc(1 << 30);
  }
  return 2 * n;
}
