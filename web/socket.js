// The transport to the engine of `toluene gui`.

const RETRY_MILLISECONDS = 1000;

/** @type {import("./engine.js").Transport} */
export function overSocket(onLine, onState) {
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
