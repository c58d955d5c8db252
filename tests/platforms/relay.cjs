// Runs a script of Node's behind real Windows pipes. Under Wine, Node cannot make a stream of a pipe from Unix.
const { spawn } = require("node:child_process");
const { createReadStream, writeSync } = require("node:fs");

// Node's own streams look at these two.
for (const name of ["stdout", "stderr"]) Object.defineProperty(process, name, { value: {} });

const child = spawn(process.execPath, process.argv.slice(2));
child.stdout.on("data", (bytes) => writeSync(1, bytes));
child.stderr.on("data", (bytes) => writeSync(2, bytes));
child.stdin.on("error", () => undefined);
createReadStream("", { fd: 0 })
  .on("error", () => child.stdin.end())
  .pipe(child.stdin);
// `exit` would wait for the read of the input.
child.on("close", (status) => process.reallyExit(status));
