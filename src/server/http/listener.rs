//! Accepts connections, and lets none of them stay for ever.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, Request};
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use crate::server::limits;
use crate::server::stop::Stop;

/// How long the requests under way are given, once the server has been asked to stop.
const GRACE: Duration = Duration::from_secs(3);
/// The most that a request's line and headers may take.
const BUFFER_BYTES: usize = 32 << 10;

pub async fn serve(listener: TcpListener, router: Router, stop: Stop) {
    let most = most_connections();
    let room = Arc::new(Semaphore::new(most as usize));
    let accepting = async {
        while let Ok(place) = room.clone().acquire_owned().await {
            let Ok((stream, peer)) = listener.accept().await else {
                sleep(Duration::from_millis(50)).await;
                continue;
            };
            let conversation = converse(stream, peer, router.clone(), stop.clone());
            tokio::spawn(async move {
                conversation.await;
                drop(place);
            });
        }
    };
    tokio::select! {
        () = accepting => {}
        () = stop.requested() => {}
    }
    drop(listener);
    let _ = timeout(GRACE, room.acquire_many(most)).await;
}

/// Half of the descriptors at most, so that the judges never go short.
fn most_connections() -> u32 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = (2 * limits::CONNECTIONS).min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
    (getrlimit(Resource::Nofile).current.unwrap_or(wanted).min(wanted) / 2) as u32
}

async fn converse(stream: TcpStream, peer: SocketAddr, router: Router, stop: Stop) {
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        let has_body = !request.body().is_end_stream();
        let answering = router.call(request);
        async move {
            let Ok(mut response) = answering.await;
            // A body that was refused unread ends the connection. Unless told, the client sends its next request there.
            if has_body && !response.status().is_success() {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            Ok::<_, Infallible>(response)
        }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(limits::HEADERS_TIME).max_buf_size(BUFFER_BYTES);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service));
    tokio::select! {
        _ = &mut connection => return,
        () = sleep(limits::CONNECTION_TIME) => {}
        () = stop.requested() => {}
    }
    connection.as_mut().graceful_shutdown();
    let _ = timeout(limits::CONNECTION_TIME, connection).await;
}
