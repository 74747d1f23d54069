// What a problem file would call an error that the runtime raised.
"use strict";

const OS_ERROR = ["OSError", "IOError", "EnvironmentError"];

/**
 * By an error's name, code and message, the first that fits. A negative length has none, as Python takes it for zero.
 * @type {[RegExp, string[]][]}
 */
const COUNTERPARTS = [
  [/^TypeError ERR_INVALID_(URL|ARG_VALUE) /, ["ValueError"]],
  [/^TypeError .* Cannot (read|set) properties of/, ["TypeError", "AttributeError"]],
  [/^TypeError /, ["TypeError"]],
  [/^SyntaxError .*JSON/s, ["JSONDecodeError", "ValueError", "SyntaxError"]],
  [/^SyntaxError /, ["ValueError", "SyntaxError"]],
  [/^URIError /, ["ValueError", "URIError"]],
  [/^RangeError .* Division by zero/, ["ZeroDivisionError", "ArithmeticError", "RangeError"]],
  [/^RangeError .* Maximum BigInt size/, ["OverflowError", "ArithmeticError", "RangeError"]],
  [/^RangeError .*(Invalid (typed array )?index|outside \w+ bounds)/, ["IndexError", "LookupError", "RangeError"]],
  [/^RangeError .* Invalid (array length|typed array length|count value)/, ["RangeError"]],
  [/^RangeError /, ["ValueError", "RangeError"]],
  [/^Error ENOENT /, ["FileNotFoundError", ...OS_ERROR]],
  [/^Error EEXIST /, ["FileExistsError", ...OS_ERROR]],
  [/^Error EISDIR /, ["IsADirectoryError", ...OS_ERROR]],
  [/^Error ENOTDIR /, ["NotADirectoryError", ...OS_ERROR]],
  [/^Error (EACCES|EPERM) /, ["PermissionError", ...OS_ERROR]],
  [/^Error E[A-Z]+ /, OS_ERROR],
];

/**
 * @param {string} name
 * @param {string} code
 * @param {string} message
 */
function counterparts(name, code, message) {
  const summary = `${name} ${code} ${message}`;
  return COUNTERPARTS.find(([pattern]) => pattern.test(summary))?.[1] ?? [];
}

module.exports = { counterparts };
