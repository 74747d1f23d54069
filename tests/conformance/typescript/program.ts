interface Unused {
  lines: "that the stripper drops";
}

const [a, b] = require("fs").readFileSync(0, "utf8").split("\n").map(Number);
console.log(a + b);
