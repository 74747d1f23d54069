interface Unused {
  lines: "that the stripper drops";
}

process.exit(3);
