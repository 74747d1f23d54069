interface Unused {
  lines: "that the stripper drops";
}

function doubleItt(n) {
  return 2 * n;
}
