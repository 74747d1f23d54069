# Each has a `problem`, the rules that it `fails` with their verdicts, and what the report `says`.
# `except: {LANGUAGE: reason}` names the languages that it cannot apply to, which have no sample of it.
right: {problem: calls}
wrong-answer: {problem: calls, fails: {Large: wrong-answer}, says: ["-> 198", "-> 7", "│ note"]}
raises: {problem: calls, fails: {Large: error}, says: [too large]}
exits: {problem: calls, fails: {Large: error}, says: [It exited]}
endless-recursion: {problem: calls, fails: {Large: error}, says: [keeps calling itself]}
endless-loop: {problem: calls, fails: {Large: time-limit}, says: [still running after 1000 ms]}
hoards-memory: {problem: calls, fails: {Large: memory-limit}, says: [more than 256 MB]}
floods-output: {problem: calls, fails: {Large: output-limit}, says: [more than 1024 KB]}
shares-state: {problem: calls, fails: {After: shared-state}, says: [SEEN]}
bad-syntax: {problem: calls, fails: {Before: not-loaded, Large: not-loaded, After: not-loaded}}
misspelt: {problem: calls, fails: {Before: error, Large: error, After: error}, says: ["You wrote `double"]}
raises-on-purpose: {problem: errors}
raises-by-accident: {problem: errors, fails: {Refuses: wrong-answer, Says Why: wrong-answer}, except: {c: its accidents are undefined behaviour}}
values: {problem: values, except: {c: it has no methods}}
sharing: {problem: sharing, except: {c: it has no methods}}
program: {problem: program}
program-with-prompts: {problem: program, fails: {Adds: wrong-answer}}
program-that-fails: {problem: program, fails: {Adds: error, May Ask: error}, says: [status 3, must end with status 0]}
