// Emscripten links this into its runtime. It carries the questions of host.h to the host, and starts threads there.
/* global addToLibrary, Module, PThread, UTF8ToString, wasmMemory, invokeEntryPoint:writable, ENV */
/* global answerWith, askMainThread, _slanglens_room, _slanglens_answer, _slanglens_crash, stringToNewUTF8 */
/* global TextDecoder, TextEncoder, ___set_stack_limits, _emscripten_stack_get_base, _emscripten_stack_get_end */
addToLibrary({
  $answerWith__deps: ["$UTF8ToString"],
  $answerWith: (system, waiting, question, first, count) => {
    const fields = new DataView(wasmMemory.buffer);
    const values = Array.from({ length: count }, (_, index) => {
      const at = first + 24 * index;
      const [data, size, kind] = [8, 12, 16].map((offset) => fields.getUint32(at + offset, true));
      if (kind === 0) return fields.getFloat64(at, true);
      // A copy, since few interfaces take shared memory.
      const bytes = new Uint8Array(wasmMemory.buffer, data, size).slice();
      return kind === 1 ? new TextDecoder().decode(bytes) : bytes;
    });
    const answer = (value, hasFailed) => {
      if (typeof value === "string") value = new TextEncoder().encode(value);
      if (typeof value === "object") {
        const room = _slanglens_room(waiting, value.byteLength);
        new Uint8Array(wasmMemory.buffer).set(new Uint8Array(value.buffer, value.byteOffset, value.byteLength), room);
      }
      _slanglens_answer(waiting, hasFailed, typeof value === "object" ? 0 : Number(value ?? 0));
    };
    const fail = (error) => answer(String(error?.code), true);
    let value;
    try {
      value = system[UTF8ToString(question)](...values);
    } catch (error) {
      return fail(error);
    }
    if (value instanceof Promise) value.then((value) => answer(value, false), fail);
    else answer(value, false);
  },

  $askMainThread__proxy: "async",
  $askMainThread__deps: ["$answerWith"],
  $askMainThread: (waiting, question, first, count) => answerWith(Module.system, waiting, question, first, count),

  slanglens_ask__deps: ["$answerWith", "$askMainThread", "$UTF8ToString", "$joinHost"],
  slanglens_ask: (waiting, question, first, count) => {
    const own = globalThis.slanglensThreadSystem;
    if (own?.[UTF8ToString(question)]) answerWith(own, waiting, question, first, count);
    else askMainThread(waiting, question, first, count);
  },

  $joinHost__deps: ["$PThread", "$ENV", "$invokeEntryPoint", "$stringToNewUTF8"],
  $joinHost__postset: "joinHost();",
  $joinHost: () => {
    Object.assign(ENV, Module.environment);
    PThread.allocateUnusedWorker = () => PThread.unusedWorkers.push(Module.startThread());
    const invoke = invokeEntryPoint;
    invokeEntryPoint = (entry, argument) => {
      // The end of the stack is kept for the report that it is full.
      const keep = (bytes) => ___set_stack_limits(_emscripten_stack_get_base(), _emscripten_stack_get_end() + bytes);
      try {
        keep(1 << 16);
        invoke(entry, argument);
      } catch (error) {
        keep(0);
        // The thread's memory is as it was at the fault, so the report can say what it was doing.
        if (error !== "unwind") _slanglens_crash(stringToNewUTF8(String(error?.stack ?? error)));
        throw error;
      }
    };
  },
});
