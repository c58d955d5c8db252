// A thread of the server in a browser. The runtime knows one by its name, which VS Code changes.
Object.defineProperty(globalThis, "name", { value: "em-pthread" });
void import("slanglens-runtime");
