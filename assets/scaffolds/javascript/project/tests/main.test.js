const assert = require("node:assert/strict");
const { test } = require("node:test");

const program = require("../main.js");

test("main.js loads and exports main", () => {
  assert.equal(typeof program.main, "function");
});

// Add your own, here or in any file whose name ends in .test.js, such as:
//
// test("3 squared is 9", () => {
//   assert.equal(program.square(3), 9);
// });
