//! Where the server is, as browsers see it.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use axum::http::Uri;
use axum::http::uri::Authority;

use super::secret::Secret;

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8080";

/// A scheme and a host, written as a browser writes an origin.
#[derive(Clone)]
pub struct PublicUrl {
    origin: String,
    host: String,
}

#[derive(Debug, thiserror::Error)]
#[error("write it as in https://judge.example.edu, with no path")]
pub struct NotAnOrigin;

impl FromStr for PublicUrl {
    type Err = NotAnOrigin;

    fn from_str(text: &str) -> Result<PublicUrl, NotAnOrigin> {
        let url: Uri = text.to_lowercase().parse().map_err(|_| NotAnOrigin)?;
        let (scheme, usual_port) = match url.scheme_str() {
            Some("http") => ("http", 80),
            Some("https") => ("https", 443),
            _ => return Err(NotAnOrigin),
        };
        let host = url.host().filter(|_| url.path() == "/" && url.query().is_none()).ok_or(NotAnOrigin)?.to_owned();
        let origin = match url.port_u16().filter(|port| *port != usual_port) {
            Some(port) => format!("{scheme}://{host}:{port}"),
            None => format!("{scheme}://{host}"),
        };
        Ok(PublicUrl { origin, host })
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.origin)
    }
}

impl PublicUrl {
    pub fn is_https(&self) -> bool {
        self.origin.starts_with("https:")
    }

    pub fn is_loopback(&self) -> bool {
        self.host == "localhost" || address_in(&self.host).is_some_and(|address| address.is_loopback())
    }
}

pub struct Site {
    pub listening: SocketAddr,
    pub public: Option<PublicUrl>,
}

impl Site {
    /// What a link begins with.
    pub fn url(&self) -> String {
        match &self.public {
            Some(public) => public.origin.clone(),
            None if self.listening.ip().is_unspecified() => format!("http://localhost:{}", self.listening.port()),
            None => format!("http://{}", self.listening),
        }
    }

    pub fn is_https(&self) -> bool {
        self.public.as_ref().is_some_and(PublicUrl::is_https)
    }

    /// Any other name may be a stranger's, pointed here so that their page can read ours.
    pub fn answers_to(&self, host_header: &str) -> bool {
        let Ok(authority) = host_header.to_lowercase().parse::<Authority>() else { return false };
        let host = authority.host();
        host == "localhost"
            || address_in(host).is_some()
            || self.public.as_ref().is_some_and(|public| public.host == host)
    }

    pub fn is_own_origin(&self, origin: &str, host_header: &str) -> bool {
        let is_public = self.public.as_ref().is_some_and(|public| public.origin == origin);
        is_public || (!self.is_https() && origin.strip_prefix("http://") == Some(host_header))
    }

    /// A browser keeps cookies by host alone, and one host may serve a course on each of several ports.
    pub fn cookie_name(&self) -> String {
        let origin = self.url();
        let port = origin.rsplit(':').next().filter(|port| port.parse::<u16>().is_ok()).unwrap_or("web");
        format!("{}grade-{port}", if self.is_https() { "__Host-" } else { "" })
    }
}

/// The single-use link that `secret` makes, on the site at `url`.
pub fn link_to(url: &str, secret: &Secret) -> String {
    format!("{url}/join/{}", secret.reveal())
}

fn address_in(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}
