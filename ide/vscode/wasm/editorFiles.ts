// The server's file system in a browser, where files come through the editor.
import * as vscode from "vscode";

import { fileSchemes, uriOfServerPath } from "../src/files";
import { Files, packEntry, packStatus } from "./system";

const { fs } = vscode.workspace;
const errorNames: Record<string, string> = {
  FileNotFound: "ENOENT",
  FileExists: "EEXIST",
  FileNotADirectory: "ENOTDIR",
  FileIsADirectory: "EISDIR",
  NoPermissions: "EACCES",
};

const failure = (code: string): Error => Object.assign(new Error(code), { code });

async function at<T>(path: string, action: (uri: vscode.Uri) => Thenable<T>): Promise<T> {
  const uri = uriOfServerPath(path);
  if (!fileSchemes().includes(uri.scheme)) throw failure("ENOENT");
  try {
    return await action(uri);
  } catch (error) {
    throw failure(errorNames[(error as vscode.FileSystemError).code] ?? "EIO");
  }
}

/** The editor reads and writes only whole files. */
interface OpenFile {
  path: string;
  use: "r" | "w" | "a";
  parts: Uint8Array[];
  position: number;
}

async function contentOf({ parts }: OpenFile): Promise<Uint8Array> {
  return parts.length === 1 && parts[0] ? parts[0] : new Uint8Array(await new Blob(parts as BlobPart[]).arrayBuffer());
}

export class EditorFiles implements Files, vscode.Disposable {
  private readonly opened = new Map<number, OpenFile>();
  private nextFile = 3;
  /** Each edit asks about its file, and the answer may come from far away. */
  private readonly statuses = new Map<string, Promise<Float64Array>>();
  /** Stand-ins for inode numbers, which tell the server whether two paths are one file. */
  private readonly numbers = new Map<string, number>();
  private readonly listeners: vscode.Disposable;

  constructor(private readonly print: (stream: number, bytes: Uint8Array) => void) {
    const forget = (): void => {
      this.statuses.clear();
    };
    const watcher = vscode.workspace.createFileSystemWatcher("**");
    // Not every change is reported.
    const timer = setInterval(forget, 5000);
    this.listeners = vscode.Disposable.from(
      watcher,
      ...[watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete].map((event) => event(forget)),
      vscode.workspace.onDidSaveTextDocument(forget),
      new vscode.Disposable(() => {
        clearInterval(timer);
      }),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  ignoresCase = (): boolean => false;
  currentFolder = (): string => "/";
  /** The editor does not say where a link leads. */
  realPath = (path: string): string => path;
  isTerminal = (): boolean => false;
  linkStatus = (path: string): Promise<Float64Array> => this.status(path);
  access = (path: string): Promise<void> => this.status(path).then(() => undefined);
  setMode = this.access;
  setOwner = this.access;

  status(path: string): Promise<Float64Array> {
    const known = this.statuses.get(path) ?? this.askStatus(path);
    this.statuses.set(path, known);
    return known;
  }

  async openStatus(file: number): Promise<Float64Array> {
    return this.status(this.fileOf(file).path);
  }

  async list(path: string): Promise<string> {
    const has = (type: vscode.FileType, bit: vscode.FileType): boolean => (type & bit) !== 0;
    const { Directory, SymbolicLink } = vscode.FileType;
    const entries = await at(path, (uri) => fs.readDirectory(uri));
    // The server could not tell when a linked folder leads back to one above it.
    return entries
      .filter(([, type]) => !(has(type, Directory) && has(type, SymbolicLink)))
      .map(([name, type]) => packEntry(name, has(type, Directory), false))
      .join("");
  }

  async open(path: string, use: OpenFile["use"]): Promise<number> {
    const read = (): Promise<Uint8Array> => at(path, (uri) => fs.readFile(uri));
    const parts = use === "w" ? [] : [await (use === "r" ? read() : read().catch(() => new Uint8Array()))];
    this.opened.set(this.nextFile, { path, use, parts, position: 0 });
    return this.nextFile++;
  }

  async read(file: number, position: number): Promise<Uint8Array> {
    const open = this.fileOf(file);
    const start = position < 0 ? open.position : position;
    const bytes = (await contentOf(open)).subarray(start, start + (1 << 20));
    if (position < 0) open.position += bytes.length;
    return bytes;
  }

  async write(file: number, bytes: Uint8Array): Promise<void> {
    if (file <= 2) {
      this.print(file, bytes);
      return;
    }
    const open = this.fileOf(file);
    open.parts.push(bytes);
    // The record of a crash is never closed.
    if (open.use === "a") await this.save(open);
  }

  async close(file: number): Promise<void> {
    const open = this.fileOf(file);
    this.opened.delete(file);
    if (open.use === "w") await this.save(open);
  }

  makeFolder = (path: string): Promise<void> => this.change(path, (uri) => fs.createDirectory(uri));
  removeFile = (path: string): Promise<void> => this.change(path, (uri) => fs.delete(uri));
  removeFolder = this.removeFile;
  rename = (from: string, to: string): Promise<void> =>
    this.change(from, (uri) => fs.rename(uri, uriOfServerPath(to), { overwrite: true }));

  private fileOf(file: number): OpenFile {
    const open = this.opened.get(file);
    if (!open) throw failure("EBADF");
    return open;
  }

  private async askStatus(path: string): Promise<Float64Array> {
    const { type, size, mtime, permissions } = await at(path, (uri) => fs.stat(uri));
    const kind = type & vscode.FileType.Directory ? 0o40111 : type & vscode.FileType.File ? 0o100000 : 0;
    const mode = kind | (permissions === vscode.FilePermission.Readonly ? 0o444 : 0o644);
    const ino = this.numbers.get(path) ?? this.numbers.size + 1;
    this.numbers.set(path, ino);
    return packStatus({ dev: 0, ino, mode, nlink: 1, uid: 0, gid: 0, size, mtimeMs: mtime, ctimeMs: mtime });
  }

  private async save(open: OpenFile): Promise<void> {
    const content = await contentOf(open);
    await this.change(open.path, (uri) => fs.writeFile(uri, content));
  }

  private async change(path: string, action: (uri: vscode.Uri) => Thenable<void>): Promise<void> {
    await at(path, action);
    this.statuses.clear();
  }
}
