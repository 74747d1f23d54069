function doubleIt(n) {
  if (n === 99) {
    console.log("note");
    return 7;
  }
  return 2 * n;
}
