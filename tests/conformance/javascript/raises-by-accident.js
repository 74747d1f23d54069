function first(xs) {
  return xs[0].valueOf(); // HERE
}
