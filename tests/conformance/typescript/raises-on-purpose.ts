interface Unused {
  lines: "that the stripper drops";
}

function first(xs) {
  if (xs.length === 0) throw new TypeError("it is empty");
  return xs[0];
}
