// The service worker, which keeps one whole version of the page for use offline.
//
// A new version takes over once every tab of the old one is closed, so no tab mixes the two.

/* global CONTENTS, importScripts */
importScripts("contents.js");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `toluene ${worker.registration.scope} `;
const cacheName = PREFIX + CONTENTS.version;

async function keep() {
  const requests = ["./", ...CONTENTS.names].map((name) => new Request(name, { cache: "no-cache" }));
  await (await caches.open(cacheName)).addAll(requests);
}

async function dropOlder() {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== cacheName) await caches.delete(name);
  }
  await worker.clients.claim();
}

/** @param {Request} request */
const serve = async (request) => (await caches.match(request, { cacheName, ignoreSearch: true })) ?? fetch(request);

worker.addEventListener("install", (event) => event.waitUntil(keep()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlder()));
worker.addEventListener("fetch", (event) => event.respondWith(serve(event.request)));
