// Runs call tests on a student's JavaScript or TypeScript. src/grading/runners/call_tests.cpp says what a record holds.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const util = require("node:util");
const vm = require("node:vm");
const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");

const RECORDS = 3;
const CALLS = 4;
const entry = path.resolve(process.argv[2]);

function readFields(bytes) {
  const fields = [];
  let at = bytes.indexOf("\n") + 1;
  while (at < bytes.length) {
    const start = bytes.indexOf("\n", at) + 1;
    at = start + Number(bytes.subarray(at, start));
    fields.push(bytes.subarray(start, at).toString());
  }
  return fields;
}

function writeRecord(fields) {
  const framed = fields.map((field) => `${Buffer.byteLength(String(field))}\n${field}`);
  fs.writeFileSync(RECORDS, `${fields.length}\n${framed.join("")}`);
}

// The same for two values that are deeply and strictly equal, prototypes aside.
function tokens(value) {
  const group = (name, members) => [`${name}:${members.length}`, ...members.flat()];
  const pairs = (entries) => entries.map(([key, item]) => [...tokens(key), ...tokens(item)]).sort();
  if (typeof value === "number") return [`n:${value}`];
  if (typeof value === "function" || typeof value === "symbol") return ["?"];
  if (typeof value !== "object" || value === null) return [`${typeof value}:${value}`];
  if (Array.isArray(value)) return group("array", Array.from(value, tokens));
  if (util.types.isMap(value)) return group("map", pairs([...value]));
  if (util.types.isSet(value)) return group("set", Array.from(value, tokens).sort());
  if (util.types.isDate(value)) return [`date:${value.getTime()}`];
  if (util.types.isRegExp(value) || value instanceof Error) return [`text:${value}`];
  return group("object", pairs(Object.entries(value)));
}

function describe(error) {
  if (!(error instanceof Error)) return `It threw ${util.inspect(error)}`;
  const place = String(error.stack).match(/\/tmp\/work\/([^\s:?]+?)(?:\.call\.mjs)?(?:\?\d+)?:(\d+)/);
  return `${error.name}: ${error.message}`.slice(0, 2000) + (place ? ` (${place[1]}, line ${place[2]})` : "");
}

function kindsOf(error) {
  const kinds = [String(error?.name)];
  for (let kind = Object(error); (kind = Object.getPrototypeOf(kind)); ) kinds.push(kind.constructor.name);
  return kinds;
}

// Both loaders return a function that evaluates code among the file's own top-level names.
const EVALUATOR = "(code$) => eval(code$)";

function expose(exported) {
  for (const [name, value] of Object.entries(exported ?? {})) {
    if (!builtIn.has(name)) globalThis[name] = value;
  }
}

function loadScript(prelude, source) {
  const parameters = ["exports", "require", "module", "__filename", "__dirname"];
  const module = { exports: {} };
  const require = createRequire(entry);
  for (const loaded of Object.keys(require.cache)) {
    if (loaded.startsWith("/tmp/")) delete require.cache[loaded];
  }
  const inPrelude = vm.compileFunction(`${prelude}\n;return ${EVALUATOR}`, ["require"])(require);
  const body = `(function (${parameters}) {${source}\n;return ${EVALUATOR}})\n//# sourceURL=${entry}`;
  const evaluate = inPrelude(body).call(module.exports, module.exports, require, module, entry, path.dirname(entry));
  expose(module.exports);
  return evaluate;
}

let modulesLoaded = 0;
async function loadModule(prelude, source) {
  if (modulesLoaded === 0) {
    vm.runInThisContext(prelude);
    fs.writeFileSync(`${entry}.call.mjs`, `${source}\n;export const evaluate$ = ${EVALUATOR};`);
  }
  const exported = await import(`${pathToFileURL(`${entry}.call.mjs`)}?${modulesLoaded++}`);
  expose(exported.default);
  expose(exported);
  return exported.evaluate$;
}

function loaderFor(source) {
  try {
    vm.compileFunction(source, [], { filename: entry });
    return loadScript;
  } catch (error) {
    if (/\b(import|export|await)\b/.test(error.message)) return loadModule;
    throw error;
  }
}

let transpiled;
function readSource() {
  if (!/\.[cm]?ts$/.test(entry)) return fs.readFileSync(entry, "utf8");
  const options = ["--bundle", "--platform=node", "--packages=external", "--tree-shaking=false", "--log-level=error"];
  transpiled ??= require("node:child_process").spawnSync("esbuild", [entry, ...options], { encoding: "utf8" });
  if (transpiled.status !== 0) throw new SyntaxError(transpiled.stderr);
  return transpiled.stdout;
}

// Each whole line at the top level that only calls something.
const DEMONSTRATION = /^(?!(?:if|for|while|require)\b)[\w.]+\(.*\);?[ \t\r]*(\/\/.*)?$/gm;

const builtIn = new Set(Object.getOwnPropertyNames(globalThis));

async function runCall(prelude, before, call) {
  const started = process.cpuUsage();
  const outputSize = () => fs.fstatSync(1).size;
  let start = 0;
  let stage = "not_loaded";
  let result;
  try {
    let source = readSource().replace(/^#!.*/, "");
    if (process.argv[3] === "definitions") source = source.replace(DEMONSTRATION, "");
    const evaluate = await loaderFor(source)(prelude, source);
    const ready = await evaluate(`(async () => {${before}\n;return async () => [await (${call}\n)]})()`);
    [start, stage] = [outputSize(), "raised"];
    const [value] = await ready();
    result = ["returned", util.inspect(value, { depth: 6 }).slice(0, 2000), ...tokens(value)];
  } catch (error) {
    result = [stage, describe(error), ...kindsOf(error)];
  }
  const { user, system } = process.cpuUsage(started);
  writeRecord([(user + system) / 1e6, start, outputSize(), ...result]);
  for (const name of Object.keys(globalThis)) {
    if (!builtIn.has(name) && modulesLoaded === 0) delete globalThis[name];
  }
}

async function main() {
  const [prelude, ...tests] = readFields(fs.readFileSync(CALLS));
  for (let index = 0; index < tests.length; index += 2) {
    await runCall(prelude, tests[index], tests[index + 1]);
  }
  process.exit(0);
}

main();
