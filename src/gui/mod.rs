//! The local server of the analysis board: the page's files, and a WebSocket to a [`Service`].
//!
//! It has no password, so three things keep other sites out. It listens on loopback only. It checks
//! `Host`, against a name that an attacker has pointed at loopback. And it checks `Origin`, because
//! browsers let any page open a WebSocket.

mod files;
mod socket;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::sync::Semaphore;

use crate::engine::Engine;
use crate::service::Defaults;

/// Each tab has an engine of its own, with its memory.
const MAX_TABS: usize = 8;
const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'";

pub struct Server {
    listener: TcpListener,
    port: u16,
}

/// What the page is served.
pub struct Site {
    /// What the page opens with, as `start.json`.
    pub start: serde_json::Value,
    pub new_engine: Box<dyn Fn() -> Engine + Send + Sync>,
    pub defaults: Defaults,
}

struct Shared {
    site: Site,
    port: u16,
    tabs: Arc<Semaphore>,
}

impl Server {
    /// Port 0 takes a free one.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { port: listener.local_addr()?.port(), listener })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the process ends.
    pub fn serve(self, site: Site) -> io::Result<()> {
        let shared =
            Arc::new(Shared { site, port: self.port, tabs: Semaphore::new(MAX_TABS).into() });
        let routes = Router::new()
            .route("/engine", get(socket::open))
            .route("/start.json", get(start))
            .fallback(get(file))
            .layer(from_fn_with_state(shared.clone(), guard))
            .with_state(shared);
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // Replies are small, and each is waited for.
            let listener =
                axum::serve::ListenerExt::tap_io(listener, |it| _ = it.set_nodelay(true));
            axum::serve(listener, routes).await
        })
    }
}

/// Whether a request is for this server by one of its own names, and from no other site's page.
fn is_own(headers: &HeaderMap, own_port: u16) -> bool {
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = header(HOST).unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    ["127.0.0.1", "localhost"].contains(&name)
        && port.parse() == Ok(own_port)
        && header(ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

async fn guard(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    if !is_own(request.headers(), shared.port) {
        return (StatusCode::FORBIDDEN, "Toluene answers only its own page, on this machine.\n")
            .into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn start(State(shared): State<Arc<Shared>>) -> Response {
    ([(CONTENT_TYPE, "application/json")], shared.site.start.to_string()).into_response()
}

async fn file(uri: Uri) -> Response {
    match files::find(uri.path()) {
        Some((kind, text)) => ([(CONTENT_TYPE, kind)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
