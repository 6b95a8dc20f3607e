//! One tab's WebSocket. Each message is a line for the service, or a reply from it.

use std::sync::Arc;
use std::thread;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{Receiver, Sender, channel};

use super::Shared;
use crate::service::Service;

/// Room for the largest record, with every byte escaped as two.
const MAX_MESSAGE_BYTES: usize = 2 * crate::record::MAX_BYTES as usize + 1024;
/// The messages that may wait in either direction. After that, the sender waits.
const BACKLOG: usize = 4;

pub(super) async fn open(State(shared): State<Arc<Shared>>, upgrade: WebSocketUpgrade) -> Response {
    let Ok(tab) = shared.tabs.clone().try_acquire_owned() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "Too many tabs are open.\n").into_response();
    };
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    upgrade.on_upgrade(|socket| {
        let ((requests, incoming), (outgoing, replies)) = (channel(BACKLOG), channel(BACKLOG));
        // The service blocks, so it has a thread of its own.
        thread::spawn(move || run_service(&shared, incoming, outgoing, tab));
        relay(socket, requests, replies)
    })
}

fn run_service(
    shared: &Shared,
    mut incoming: Receiver<String>,
    outgoing: Sender<String>,
    _tab: OwnedSemaphorePermit,
) {
    let send = move |reply: &serde_json::Value| _ = outgoing.blocking_send(reply.to_string());
    let mut service =
        Service::start(vec![(shared.site.new_engine)()], shared.site.defaults, false, send);
    while let Some(line) = incoming.blocking_recv()
        && !incoming.is_closed()
        && service.submit(&line, MAX_MESSAGE_BYTES)
    {}
    service.cancel_all();
    service.finish();
}

/// Ends when the tab or the service has gone.
async fn relay(mut socket: WebSocket, requests: Sender<String>, mut replies: Receiver<String>) {
    // A request that finds the backlog full is held here. Replies go on meanwhile, because the
    // service may be waiting to send one.
    let mut held = None;
    loop {
        tokio::select! {
            reply = replies.recv() => {
                let Some(reply) = reply else { return };
                if socket.send(reply.into()).await.is_err() {
                    return;
                }
            }
            room = requests.reserve(), if held.is_some() => {
                let (Ok(room), Some(line)) = (room, held.take()) else { return };
                room.send(line);
            }
            message = socket.recv(), if held.is_none() => match message {
                Some(Ok(Message::Text(line))) => held = Some(line.to_string()),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                _ => return,
            }
        }
    }
}
