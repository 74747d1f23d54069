//! What a request tells of the machine that sent it.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::HeaderMap;
use axum::http::header::USER_AGENT;
use axum::http::request::Parts;

use crate::server::app::App;
use crate::server::refusal::Refusal;

/// A mark in `User-Agent`, and what it stands for. Each also claims to be some of those after it.
const BROWSERS: [(&str, &str); 4] =
    [("Edg", "Edge"), ("Firefox", "Firefox"), ("Chrome", "Chrome"), ("Safari", "Safari")];
const SYSTEMS: [(&str, &str); 7] = [
    ("Android", "Android"),
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("CrOS", "ChromeOS"),
    ("Windows", "Windows"),
    ("Mac", "macOS"),
    ("Linux", "Linux"),
];

pub struct Client {
    pub address: IpAddr,
    /// Enough for someone to tell their sign-ins apart.
    pub browser: String,
}

impl FromRequestParts<Arc<App>> for Client {
    type Rejection = Refusal;

    async fn from_request_parts(head: &mut Parts, app: &Arc<App>) -> Result<Client, Refusal> {
        let peer = head.extensions.get::<ConnectInfo<SocketAddr>>();
        let peer = peer.ok_or_else(|| Refusal::our_fault("the connection has no peer"))?.ip().to_canonical();
        let is_our_proxy = peer.is_loopback() && app.site.public.is_some();
        let address = if is_our_proxy { forwarded_for(&head.headers).unwrap_or(peer) } else { peer };
        Ok(Client { address, browser: browser(&head.headers) })
    }
}

/// The proxy adds the last entry. Those before it are whatever the client chose to send.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let entries = headers.get_all("x-forwarded-for").iter().next_back()?.as_bytes();
    let last = str::from_utf8(entries.rsplit(|byte| *byte == b',').next()?).ok()?.trim();
    last.parse().or_else(|_| last.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

fn browser(headers: &HeaderMap) -> String {
    let agent = headers.get(USER_AGENT).and_then(|agent| agent.to_str().ok()).unwrap_or_default();
    let find = |names: &[(&str, &'static str)]| names.iter().find(|(mark, _)| agent.contains(mark)).map(|its| its.1);
    let browser = find(&BROWSERS).unwrap_or("A browser");
    find(&SYSTEMS).map_or(browser.to_owned(), |system| format!("{browser} on {system}"))
}
