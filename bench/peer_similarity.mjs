// Compares every pair of a folder's files with Dolos's defaults, for similarity.py:
// node peer_similarity.mjs scores|count LANGUAGE FOLDER [STARTER_FILE]
import { readFileSync, readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { Dolos, File } from "@dodona/dolos-lib";

const [output, language, folder, starter] = process.argv.slice(2);
const read = (path) => new File(parse(path).name, readFileSync(path, "utf8"));
const files = readdirSync(folder).map((name) => read(join(folder, name)));
const report = await new Dolos({ language }).analyze(files, "class", starter && read(starter));
const pairs = report.allPairs();
const scored = (pair) => [pair.leftFile.path, pair.rightFile.path, pair.similarity];
console.log(output === "scores" ? JSON.stringify(pairs.map(scored)) : pairs.length);
