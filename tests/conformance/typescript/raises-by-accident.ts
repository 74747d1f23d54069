interface Unused {
  lines: "that the stripper drops";
}

function first(xs) {
  return xs[0].valueOf(); // HERE
}
