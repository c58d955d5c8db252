// Runs the WebAssembly build as a command, under Node. Each of its threads loads this file too.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Worker, isMainThread } from "node:worker_threads";
import start from "slanglens-runtime";

import { nodeFiles } from "./nodeFiles";

function crash(error: unknown): never {
  console.error("slanglens crashed, by a fault of its own:", error);
  process.exit(3);
}

function run(): void {
  process.title = "slanglens";
  process.on("uncaughtException", crash);
  // Read here, since Node cannot exit while another thread waits in a read.
  let input: AsyncIterator<Uint8Array, undefined> | undefined;
  start({
    arguments: process.argv.slice(2),
    environment: process.env,
    wasmBinary: readFileSync(join(__dirname, "slanglens.wasm")),
    startThread: () =>
      new Worker(__filename, { workerData: "em-pthread", resourceLimits: { stackSizeMb: 256 }, trackUnmanagedFds: false }),
    system: {
      async input() {
        input ??= process.stdin[Symbol.asyncIterator]() as AsyncIterator<Uint8Array, undefined>;
        return (await input.next()).value ?? new Uint8Array();
      },
      enterFolder(path) {
        process.chdir(path);
      },
      findProcess: (id) => void process.kill(id, 0),
      exit: (status) => process.exit(status),
    },
  }).catch(crash);
}

if (isMainThread) run();
else Object.assign(globalThis, { slanglensThreadSystem: nodeFiles });
