// The service worker, which keeps one whole version of the page for use offline.
//
// A new version takes over once every tab of the old one is closed, so no tab mixes the two.

/* global CONTENTS, importScripts */
importScripts("contents.js");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `toluene ${worker.registration.scope} `;
const cacheName = PREFIX + CONTENTS.version;

async function keep() {
  const cache = await caches.open(cacheName);
  await Promise.all(CONTENTS.names.map(async (name) => {
    const response = await fetch(name, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${name} cannot be loaded`);
    // Some hosts redirect index.html, and a browser shows no page from a redirected response.
    await cache.put(name, new Response(response.body, response));
  }));
}

async function dropOlder() {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== cacheName) await caches.delete(name);
  }
  await worker.clients.claim();
}

/** @param {Request} request */
async function serve(request) {
  const name = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  return (await caches.match(name, { cacheName })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keep()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlder()));
worker.addEventListener("fetch", (event) => event.respondWith(serve(event.request)));
