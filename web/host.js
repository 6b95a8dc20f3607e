// What the page has from the server of `toluene gui`. The static page has another file of this name.

/** @import { Start } from "./app.js" */

const RETRY_MILLISECONDS = 1000;

/** @type {Start} */
export const start = await (await fetch("start.json")).json();

/**
 * The address by which others can open a HexWorld link. This server is of no use to them.
 * @param {string} link
 */
export const shared = (link) => link;

/** @type {import("./engine.js").Transport} */
export function transport(onLine, onState) {
  /** @type {WebSocket} */
  let socket;
  const connect = () => {
    socket = new WebSocket(`ws://${location.host}/engine`);
    socket.onopen = () => onState(true);
    socket.onmessage = ({ data }) => onLine(data);
    socket.onclose = () => {
      onState(false);
      setTimeout(connect, RETRY_MILLISECONDS);
    };
  };
  connect();
  return (line) => socket.send(line);
}
