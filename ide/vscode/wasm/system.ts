// What the WebAssembly build asks of its host. server/system/wasm/system_calls.cpp is the other side.

type Later<T> = T | Promise<T>;

/** The fields of Node's `Stats` that count. */
export interface Status {
  dev: number;
  ino: number;
  mode: number;
  nlink: number;
  uid: number;
  gid: number;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
}

export function packStatus({ dev, ino, mode, nlink, uid, gid, size, mtimeMs, ctimeMs }: Status): Float64Array {
  return Float64Array.of(dev, ino, mode, nlink, uid, gid, size, mtimeMs, ctimeMs);
}

export function packEntry(name: string, isFolder: boolean, isLink: boolean): string {
  return `${isLink ? "l" : isFolder ? "d" : "f"}${name}\0`;
}

/** A failure is an error whose `code` names a value of `errno`. */
export interface Files {
  ignoresCase(): boolean;
  currentFolder(): string;
  realPath(path: string): Later<string>;
  status(path: string): Later<Float64Array>;
  linkStatus(path: string): Later<Float64Array>;
  openStatus(file: number): Later<Float64Array>;
  list(path: string): Later<string>;
  access(path: string, use: number): Later<void>;
  open(path: string, use: "r" | "w" | "a", mode: number): Later<number>;
  /** Some bytes, or none at the end. A negative position goes on from the last read that had one. */
  read(file: number, position: number): Later<Uint8Array>;
  /** 1 and 2 are standard output and standard error. */
  write(file: number, bytes: Uint8Array): Later<void>;
  close(file: number): Later<void>;
  isTerminal(file: number): boolean;
  makeFolder(path: string, mode: number): Later<void>;
  removeFile(path: string): Later<void>;
  removeFolder(path: string): Later<void>;
  rename(from: string, to: string): Later<void>;
  setMode(path: string, mode: number): Later<void>;
  setOwner(path: string, user: number, group: number): Later<void>;
}

export interface Process {
  /** The next bytes of standard input, or none at its end. */
  input(): Promise<Uint8Array>;
  /** A server never does. */
  enterFolder?(path: string): void;
  findProcess(id: number): void;
  exit(status: number): void;
}

export interface RuntimeOptions {
  arguments: string[];
  environment: Record<string, string | undefined>;
  /** It answers on the thread that starts the runtime, whatever a thread's own `slanglensThreadSystem` does not. */
  system: Process & Partial<Files>;
  /** A worker that loads the runtime under the name `em-pthread`. */
  startThread(): unknown;
  wasmBinary: Uint8Array;
}
