//! Requests to a server's API. They go to that server alone, and are tried again while it is away.

use std::cell::Cell;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use ureq::http::header::{AUTHORIZATION, CONTENT_TYPE, LOCATION, RETRY_AFTER};
use ureq::http::{Method, Request, Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};

use crate::server::PublicUrl;
use crate::text;

const TIME_TO_CONNECT: Duration = Duration::from_secs(10);
/// Longer than any wait that we ask of the server.
const TIME_TO_ANSWER: Duration = Duration::from_secs(45);
const TIME_FOR_ALL: Duration = Duration::from_secs(180);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
const LONGEST_ANSWER: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("{message}")]
    Refused { status: StatusCode, message: String, retry_after: Option<Duration> },
    #[error("{0} cannot be reached: {1}")]
    Unreachable(String, ureq::Error),
    #[error(
        "{0} redirects to {1}, and grade follows no redirect\nhelp: if that is the judge's address, give it to `grade login`"
    )]
    Redirected(String, String),
    #[error("{0} does not answer as `grade serve` does: {1}\nhelp: check the address")]
    Strange(String, String),
}

impl RequestError {
    /// `None` unless the server refused.
    pub fn status(&self) -> Option<StatusCode> {
        if let RequestError::Refused { status, .. } = self { Some(*status) } else { None }
    }
}

pub struct Connection {
    pub server: PublicUrl,
    agent: ureq::Agent,
    token: Option<String>,
    /// For how long to keep trying a request. Once that has run out, no later one is tried twice.
    patience: Cell<Duration>,
    has_answered: Cell<bool>,
}

#[derive(Default)]
pub struct Payload<'a> {
    pub json: &'a [u8],
    pub idempotency_key: Option<&'a str>,
}

impl Connection {
    /// Fails if a secret would cross a network in the clear, unless that is allowed.
    pub fn to(server: PublicUrl, allows_http: bool) -> Result<Connection> {
        if !server.is_https() && !server.is_loopback() && !allows_http {
            bail!(
                "{server} is plain http, so anyone on the way could read your password or token\n\
                 help: use its https address, or pass --allow-http on a network that you trust"
            );
        }
        // It fails only if there is one already.
        #[allow(deprecated, reason = "it lacks only post-quantum key exchange, and builds much sooner")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .user_agent(concat!("grade/", env!("CARGO_PKG_VERSION")))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .timeout_connect(Some(TIME_TO_CONNECT))
            .timeout_recv_response(Some(TIME_TO_ANSWER))
            .timeout_global(Some(TIME_FOR_ALL));
        if server.is_loopback() {
            config = config.proxy(None);
        }
        Ok(Connection {
            server,
            agent: config.build().into(),
            token: None,
            patience: Cell::default(),
            has_answered: Cell::default(),
        })
    }

    pub fn with_token(self, token: &str) -> Result<Connection> {
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            bail!("that is not a token: one is a single word, which begins with `grade_`");
        }
        Ok(Connection { token: Some(token.to_owned()), ..self })
    }

    pub fn retrying_for(self, patience: Duration) -> Connection {
        Connection { patience: patience.into(), ..self }
    }

    /// Each `path` is under `/api/v1`.
    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, RequestError> {
        self.parse(&self.send(Method::GET, path, &Payload::default())?)
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str, payload: &Payload) -> Result<T, RequestError> {
        self.parse(&self.send(Method::POST, path, payload)?)
    }

    pub fn delete(&self, path: &str) -> Result<(), RequestError> {
        self.send(Method::DELETE, path, &Payload::default()).map(drop)
    }

    fn parse<T: DeserializeOwned>(&self, body: &[u8]) -> Result<T, RequestError> {
        serde_json::from_slice(body)
            .map_err(|error| RequestError::Strange(self.server.to_string(), text::brief(&error, 200)))
    }

    fn send(&self, method: Method, path: &str, payload: &Payload) -> Result<Vec<u8>, RequestError> {
        let (mut pause, mut first_failure) = (FIRST_PAUSE, None);
        loop {
            let error = match self.send_once(&method, path, payload) {
                Err(error) if self.may_pass(&error) => error,
                settled => return settled,
            };
            let wait = match error {
                RequestError::Refused { retry_after: Some(asked), .. } => asked.max(pause),
                _ => pause,
            };
            let waited = first_failure.get_or_insert_with(Instant::now).elapsed();
            if waited.saturating_add(wait) > self.patience.get() {
                self.patience.take();
                return Err(error);
            }
            if pause == FIRST_PAUSE {
                let cause = text::inert(error.to_string().trim_end_matches('.'));
                let _ = writeln!(io::stderr(), "{cause}. Trying again for up to {} s.", self.patience.get().as_secs());
            }
            std::thread::sleep(wait);
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// Whether the trouble may be over in a moment.
    fn may_pass(&self, error: &RequestError) -> bool {
        use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionRefused, ConnectionReset, UnexpectedEof};
        match error {
            RequestError::Refused { status, .. } => matches!(status.as_u16(), 408 | 429 | 502..=504),
            RequestError::Unreachable(..) if self.has_answered.get() => true,
            // Before any answer, an unknown name or a bad certificate is more likely a wrong address.
            RequestError::Unreachable(_, ureq::Error::Io(error)) => {
                matches!(
                    error.kind(),
                    BrokenPipe | ConnectionAborted | ConnectionRefused | ConnectionReset | UnexpectedEof
                )
            }
            RequestError::Unreachable(_, cause) => {
                matches!(cause, ureq::Error::ConnectionFailed | ureq::Error::Timeout(_))
            }
            RequestError::Redirected(..) | RequestError::Strange(..) => false,
        }
    }

    fn send_once(&self, method: &Method, path: &str, payload: &Payload) -> Result<Vec<u8>, RequestError> {
        let response = self.exchange(method, path, payload);
        let response = response.map_err(|error| RequestError::Unreachable(self.server.to_string(), error))?;
        self.has_answered.set(true);
        let status = response.status();
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        if status.is_success() {
            return Ok(response.into_body());
        } else if status.is_redirection() {
            let place = text::clip(header(LOCATION).unwrap_or("another address"), 200);
            return Err(RequestError::Redirected(self.server.to_string(), place));
        }
        #[derive(Deserialize)]
        struct Refusal {
            message: String,
        }
        let message = match serde_json::from_slice::<Refusal>(response.body()) {
            Ok(refusal) => text::clip(&refusal.message, 2000),
            Err(_) => format!("{} answered {status}", self.server),
        };
        let retry_after = header(RETRY_AFTER).and_then(|seconds| seconds.parse().ok()).map(Duration::from_secs);
        Err(RequestError::Refused { status, message, retry_after })
    }

    fn exchange(&self, method: &Method, path: &str, payload: &Payload) -> Result<Response<Vec<u8>>, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}/api/v1{path}", self.server));
        if let Some(token) = &self.token {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        }
        if let Some(key) = payload.idempotency_key {
            request = request.header("Idempotency-Key", key);
        }
        let response = match payload.json {
            [] => self.agent.run(request.body(())?)?,
            json => self.agent.run(request.header(CONTENT_TYPE, "application/json").body(json)?)?,
        };
        let (head, mut body) = response.into_parts();
        Ok(Response::from_parts(head, body.with_config().limit(LONGEST_ANSWER).read_to_vec()?))
    }
}
