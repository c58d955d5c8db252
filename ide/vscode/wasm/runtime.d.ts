// The JavaScript that Emscripten writes beside the WebAssembly. scripts/bundle-wasm says where it is.
declare module "slanglens-runtime" {
  export default function start(options: import("./system").RuntimeOptions): Promise<unknown>;
}
