// Node's file system, which each thread calls by itself.
import * as fs from "node:fs";
import { isatty } from "node:tty";

import { Files, packEntry, packStatus } from "./system";

/** The C++ library takes `C:/a` and `\\host\share` for relative paths, and puts the current folder before them. */
const local = (path: string): string =>
  process.platform === "win32" ? path.replace(/^.*\/(?=[A-Za-z]:|\\)/s, "").replace(/^[A-Za-z]:$/, "$&/") : path;
const portable = (path: string): string => (process.platform === "win32" ? path.replaceAll("\\", "/") : path);

/** Most files that are looked for do not exist, and making an error for each would take longer than looking. */
const missing = Object.assign(new Error(), { code: "ENOENT" });
function statusFrom(stats: fs.Stats | undefined): Float64Array {
  if (!stats) throw missing;
  return packStatus(stats);
}

const chunk = new Uint8Array(1 << 18);
const never = new Int32Array(new SharedArrayBuffer(4));

export const nodeFiles: Files = {
  ignoresCase: () => process.platform === "win32" || process.platform === "darwin",
  currentFolder: () => portable(process.cwd()),
  realPath: (path) => portable(fs.realpathSync.native(local(path))),
  status: (path) => statusFrom(fs.statSync(local(path), { throwIfNoEntry: false })),
  linkStatus: (path) => statusFrom(fs.lstatSync(local(path), { throwIfNoEntry: false })),
  openStatus: (file) => packStatus(fs.fstatSync(file)),
  list: (path) =>
    fs
      .readdirSync(local(path), { withFileTypes: true })
      .map((entry) => packEntry(entry.name, entry.isDirectory(), entry.isSymbolicLink()))
      .join(""),
  access(path, use) {
    fs.accessSync(local(path), use);
  },
  open: (path, use, mode) => fs.openSync(local(path), use, mode),
  read: (file, position) => chunk.subarray(0, fs.readSync(file, chunk, 0, chunk.length, position)),
  write(file, bytes) {
    for (let done = 0; done < bytes.length; ) {
      try {
        done += fs.writeSync(file, bytes, done);
      } catch (error) {
        // Node has made the pipe one that does not block.
        if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
        Atomics.wait(never, 0, 0, 0.2);
      }
    }
  },
  close: fs.closeSync,
  isTerminal: isatty,
  makeFolder(path, mode) {
    fs.mkdirSync(local(path), mode);
  },
  removeFile(path) {
    fs.unlinkSync(local(path));
  },
  removeFolder(path) {
    fs.rmdirSync(local(path));
  },
  rename(from, to) {
    fs.renameSync(local(from), local(to));
  },
  setMode(path, mode) {
    fs.chmodSync(local(path), mode);
  },
  setOwner(path, user, group) {
    fs.chownSync(local(path), user, group);
  },
};
