interface Unused {
  lines: "that the stripper drops";
}

const lines = require("readline").createInterface({ input: process.stdin, output: process.stdout });
lines.question("First: ", (a) => {
  process.stdout.write("Second: ");
  lines.once("line", (b) => console.log(Number(a) + Number(b)));
});
