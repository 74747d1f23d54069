// Carries out one request after another.
"use strict";

const { answer, nextLine, send } = require("./channel.cjs");
const { explained, noteDeliberateErrors } = require("./faults/intent.cjs");
const { Freshness } = require("./fresh/freshness.cjs");
const { seedRandom, takeOverRandom } = require("./fresh/random.cjs");
const host = require("./host.cjs");
const { BuiltInModules } = require("./loading/built-in-modules.cjs");
const { Loader } = require("./loading/loader.cjs");
const { Sources } = require("./loading/sources.cjs");
const { Steps } = require("./steps.cjs");
const { acceptDictsAsMaps } = require("./values/dicts.cjs");

const { exit, process, setImmediate } = host;
const countListeners = process.listenerCount.bind(process);

host.Error.stackTraceLimit = Error.stackTraceLimit = 200;
noteDeliberateErrors();
takeOverRandom();
acceptDictsAsMaps();

let header = answer(true);
const sources = new Sources(header);
const freshness = new Freshness(sources);
const builtIns = new BuiltInModules(sources, freshness, () => header.marks_prompts);
/** Whether every step has had its reply, so that what goes wrong now is no part of the case. */
let isCaseOver = false;

/** @param {unknown} error */
function report(error) {
  const raised = require("./faults/describe.cjs").describe(error, sources);
  send(JSON.stringify({ raised }, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)));
}

/** @param {unknown} error */
function onUncaught(error) {
  const hasOwnHandler = countListeners("uncaughtException") > 1;
  if (isCaseOver) {
    freshness.spoil();
  } else if (!hasOwnHandler) {
    report(error);
    exit(1);
  }
}

/** A program is not called from a promise, so that its ticks and promises run in their usual order. */
function runProgram() {
  nextLine();
  // Watching takes a while, and would be in vain for these.
  const mayStay = header.may_stay && !sources.mention(/\b(import\s*\(|process\.\w|readline)/);
  if (mayStay) freshness.beginCase();
  seedRandom(header.seed);
  process.argv[1] = sources.path(sources.entry);
  for (const argument of header.args) process.argv.push(argument);
  const loading = new Loader(sources, builtIns, freshness, "program").loadEntry();
  if (loading instanceof Promise) {
    loading.catch((error) =>
      setImmediate(() => {
        throw error;
      }),
    );
  } else if (mayStay) {
    setImmediate(async () => {
      if (await freshness.endCase()) takeNext(true);
    });
  }
}

/** @type {(facts: object) => never} */
const endEarly = (facts) => {
  if (isCaseOver) answer(false);
  else report(explained(new Error(), facts));
  return exit(1);
};
const exitUnderSteps = host.adopt((/** @type {unknown} */ code) => endEarly({ cause: "exit", message: String(code ?? "") }));
const exitOfProgram = process.exit;
let hasIdled = false;

function onIdle() {
  if (hasIdled) endEarly({ cause: "missing", message: "This promise never settles" });
  // Input that was held back is given now, and may yet settle it.
  hasIdled = true;
  setImmediate(() => {});
}

/**
 * Under steps, the process must not end before the case does.
 * @param {boolean} isUnderSteps
 */
function reportEarlyEnds(isUnderSteps) {
  if (isUnderSteps === (process.exit === exitUnderSteps)) return;
  process.exit = isUnderSteps ? exitUnderSteps : exitOfProgram;
  process[isUnderSteps ? "on" : "off"]("beforeExit", onIdle);
}

function checkSyntax() {
  sources.compiled(sources.entry);
  nextLine();
  send('"loaded"');
}

async function runSteps() {
  freshness.beginCase();
  seedRandom(header.seed);
  const loader = new Loader(sources, builtIns, freshness, "library");
  const { classes } = header;
  const standIns = classes.length > 0 ? require("./values/stand-ins.cjs").makeStandIns(classes, sources) : new Map();
  const steps = new Steps(await loader.loadEntry(), sources, header, standIns);
  const findCulprits = header.task === "culprits" ? require("./culprits.cjs").watch(loader, sources) : undefined;
  send('"loaded"');
  for (let line = nextLine(); line; line = nextLine()) {
    try {
      const reply = steps.act(JSON.parse(line));
      send(typeof reply === "string" ? reply : await reply);
    } catch (error) {
      if (!findCulprits) report(error);
    }
  }
  for (const found of findCulprits?.() ?? []) send(JSON.stringify({ found }));
}

async function serve() {
  try {
    if (header.task === "compile") checkSyntax();
    else await runSteps();
  } catch (error) {
    freshness.spoil();
    report(error);
  }
  isCaseOver = true;
  takeNext(await freshness.endCase());
}

/** @param {boolean} isReusable */
function takeNext(isReusable) {
  header = answer(isReusable);
  begin();
}

function begin() {
  isCaseOver = false;
  reportEarlyEnds(header.task !== "program");
  if (header.task === "program") setImmediate(runProgram);
  else serve();
}

process.on("uncaughtException", onUncaught);
begin();
