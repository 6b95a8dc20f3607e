// The worker in which an engine answers one request after another.
//
// A worker that is busy gets no messages, and shared memory needs headers that static hosts do not
// send. So each request comes with the address of a blob, which the page revokes to stop it.

import { Core, initSync } from "./core.js";

/** Looking for the blob takes about half a millisecond. */
const MILLISECONDS_BETWEEN_LOOKS = 25;

/** @param {string} address */
function exists(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  try {
    request.send();
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} address
 * @returns {import("./core.js").Caller}
 */
function callerAt(address) {
  let [isStopped, nextLook] = [false, 0];
  return {
    report: (line) => postMessage({ line }),
    isStopped() {
      if (!isStopped && performance.now() >= nextLook) {
        isStopped = !exists(address);
        nextLook = performance.now() + MILLISECONDS_BETWEEN_LOOKS;
      }
      return isStopped;
    },
  };
}

/** @type {Core} */
let core;

onmessage = ({ data: { module, seed, settings, line, address } }) => {
  if (module) {
    initSync({ module });
    core = new Core(seed, settings);
  } else {
    const caller = callerAt(address);
    postMessage({ line: caller.isStopped() ? undefined : core.answer(line, caller), address });
  }
};
