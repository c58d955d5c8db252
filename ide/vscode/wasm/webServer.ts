// Runs the server in a browser. Its threads are workers; this thread only answers their questions, and never waits.
import start from "slanglens-runtime";
import * as vscode from "vscode";
import { MessageTransports, ReadableStreamMessageReader, WriteableStreamMessageWriter } from "vscode-languageclient/browser";

import { serverPath } from "../src/files";
import { EditorFiles } from "./editorFiles";
import { Process } from "./system";

export async function startServer(context: vscode.ExtensionContext, log: (text: string) => void): Promise<MessageTransports> {
  const bundled = (name: string): Thenable<Uint8Array> =>
    vscode.workspace.fs.readFile(vscode.Uri.joinPath(context.extensionUri, "server", name));
  const [wasmBinary, script] = await Promise.all([bundled("slanglens.wasm"), bundled("thread.js")]);
  // VS Code starts no worker from the file of an extension that is stored on a remote.
  const scriptAddress = URL.createObjectURL(new Blob([script as BlobPart], { type: "text/javascript" }));

  const output = new vscode.EventEmitter<Uint8Array>();
  const ended = new vscode.EventEmitter<void>();
  const unused = new vscode.EventEmitter<never>();
  const endings = { onClose: ended.event, onError: unused.event, onEnd: unused.event };
  const input = new TransformStream<Uint8Array, Uint8Array>();
  const [toServer, fromClient] = [input.writable.getWriter(), input.readable.getReader()];

  const threads: Worker[] = [];
  const files = new EditorFiles((stream, bytes) => {
    if (stream === 1) output.fire(bytes);
    else log(new TextDecoder().decode(bytes));
  });
  const exit = (): void => {
    for (const thread of threads.splice(0)) thread.terminate();
    files.dispose();
    URL.revokeObjectURL(scriptAddress);
    ended.fire();
  };
  const process: Process = {
    input: async () => (await fromClient.read()).value ?? new Uint8Array(),
    findProcess() {
      throw Object.assign(new Error(), { code: "ESRCH" });
    },
    exit,
  };

  await start({
    arguments: ["serve", "--stdio"],
    environment: { XDG_CACHE_HOME: serverPath(context.globalStorageUri) },
    system: Object.assign(files, process),
    wasmBinary,
    startThread() {
      const thread = new Worker(scriptAddress);
      thread.addEventListener("error", ({ message }) => {
        log(`A thread of the server failed: ${message}`);
        exit();
      });
      threads.push(thread);
      return thread;
    },
  });

  const writer = new WriteableStreamMessageWriter({
    ...endings,
    write(data: Uint8Array | string) {
      void toServer.write(typeof data === "string" ? new TextEncoder().encode(data) : data);
      return Promise.resolve();
    },
    end: () => void toServer.close().catch(() => undefined),
  });
  return { reader: new ReadableStreamMessageReader({ ...endings, onData: output.event }), writer };
}
