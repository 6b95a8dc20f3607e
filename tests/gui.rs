//! What the server of `toluene gui` refuses. `web/tests` drives the page itself.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Command, Stdio};

struct Server {
    child: Child,
    port: u16,
}

impl Server {
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_toluene"));
        command.args(["gui", "--port", "0", "--no-open"]).stdin(Stdio::null());
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = address.strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches('/');
        Self { child, port: port.parse().unwrap() }
    }

    /// The status of the reply, and the connection. `PORT` in `headers` stands for the server's.
    fn get(&self, path: &str, headers: &str) -> (u16, BufReader<TcpStream>) {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        let headers = headers.replace("PORT", &self.port.to_string());
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        let mut reader = BufReader::new(stream);
        let head: Vec<_> =
            (&mut reader).lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
        (head[0].split(' ').nth(1).unwrap().parse().unwrap(), reader)
    }

    fn open_socket(&self, origin: &str) -> (u16, BufReader<TcpStream>) {
        let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                       Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
        self.get("/engine", &format!("Host: 127.0.0.1:PORT\r\nOrigin: {origin}\r\n{upgrade}"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn only_its_own_names_and_its_own_page_are_served() {
    let server = Server::start();
    for (host, status) in [
        ("127.0.0.1:PORT", 200),
        ("localhost:PORT", 200),
        ("localhost.example:PORT", 403),
        ("localhost", 403),
    ] {
        assert_eq!(server.get("/start.json", &format!("Host: {host}")).0, status, "{host}");
    }
    for (origin, status) in [
        ("http://127.0.0.1:PORT", 101),
        ("http://127.0.0.1:1", 403),
        ("null", 403),
        ("http://site.example", 403),
    ] {
        assert_eq!(server.open_socket(origin).0, status, "{origin}");
    }
}

#[test]
fn no_file_is_read_from_the_disk() {
    let server = Server::start();
    for (path, status) in [
        ("/", 200),
        ("/main.js", 200),
        ("/Cargo.toml", 404),
        ("/../Cargo.toml", 404),
        ("/package.json", 404),
    ] {
        assert_eq!(server.get(path, "Host: localhost:PORT").0, status, "{path}");
    }
}

#[test]
fn tabs_and_messages_are_limited() {
    let server = Server::start();
    let mut tabs: Vec<_> = (0..9).map(|_| server.open_socket("http://127.0.0.1:PORT")).collect();
    assert_eq!(
        tabs.iter().map(|tab| tab.0).collect::<Vec<_>>(),
        [[101; 8].as_slice(), &[503]].concat()
    );
    // The head of a masked text frame of a gigabyte.
    let socket = &mut tabs[0].1;
    socket.get_mut().write_all(&[0x81, 0xff, 0, 0, 0, 0, 0x40, 0, 0, 0, 0, 0, 0, 0]).unwrap();
    assert!(socket.fill_buf().map_or(true, <[u8]>::is_empty));
}
