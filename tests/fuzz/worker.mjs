// Stands in for the page's worker, and runs the same code on this thread.
const scope = {};
globalThis.self = scope;
await import("../../web/core/worker");

export default class {
  constructor() {
    scope.postMessage = (data) => this.onmessage({ data });
  }
  postMessage(data) {
    scope.onmessage({ data: structuredClone(data) });
  }
  terminate() {}
}
