// Finds the state that survives a case: a top-level variable or a static field.
"use strict";

const { inspect } = require("node:util");

const IN_MODULE =
  "It is declared at the top level, so all calls and instances share it. Create it in the constructor, or inside the function.";
const IN_CLASS = "It is static, so every instance shares it. Create it in the constructor.";

/**
 * Notes what each suspect holds now. The function that it returns lists those that have changed since.
 * @param {import("./load.cjs").Submission} submission
 */
function watch(submission) {
  const suspects = submission.files.flatMap((file) => {
    const peek =
      submission.scripts.get(file)?.__peek ?? Reflect.get(submission.modules.get(file)?.namespace ?? {}, "__peek");
    let owner = "";
    return submission
      .source(file)
      .split("\n")
      .flatMap((text, index) => {
        owner = /\bclass\s+([\w$]+)/.exec(text)?.[1] ?? owner;
        const field = /^\s*static\s+([\w$]+)\s*[=;]/.exec(text)?.[1];
        const name = field ? `${owner}.${field}` : /^(?:export\s+)?(?:const|let|var)\s+([\w$]+)/.exec(text)?.[1];
        if (!name || !peek) return [];
        const read = () => inspect(peek(name), { depth: 5 });
        return [
          { read, before: read(), culprit: { name, file, line: index + 1, advice: field ? IN_CLASS : IN_MODULE } },
        ];
      });
  });
  return () => suspects.filter(({ read, before }) => read() !== before).map(({ culprit }) => culprit);
}

module.exports = { watch };
