//! Reads a request's body within the limits on its size, its time and the memory of all bodies together.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout_at};

use crate::server::limits::{self, MB};
use crate::server::quota::Share;
use crate::server::refusal::Refusal;
use crate::text;

/// A large one grows `room` as it arrives, so that a request which only promises much takes nothing from others.
pub async fn read(mut body: Body, most: usize, room: &mut Share<'_>) -> Result<Bytes, Refusal> {
    if body.size_hint().lower() > most as u64 {
        return Err(too_large(most));
    }
    let (mut bytes, deadline) = (Vec::new(), Instant::now() + limits::BODY_TIME);
    loop {
        let next = timeout_at(deadline.min(Instant::now() + limits::SILENCE), body.frame()).await;
        let part = match next {
            Ok(None) => return Ok(bytes.into()),
            Ok(Some(Ok(frame))) => frame.into_data().unwrap_or_default(),
            Ok(Some(Err(_))) => return Err(Refusal::new(StatusCode::BAD_REQUEST, "The request was cut short.")),
            Err(_) => return Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request took too long to arrive.")),
        };
        bytes.extend_from_slice(&part);
        if bytes.len() > most {
            return Err(too_large(most));
        } else if bytes.len() > limits::SMALL_BODY && !room.grow(part.len()) {
            return Err(Refusal::too_many("Too many large files are on their way. Try again.", Duration::from_secs(5)));
        }
    }
}

fn too_large(most: usize) -> Refusal {
    let limit = if most < MB { format!("{} KB", most >> 10) } else { format!("{} MB", most / MB) };
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("That is too much to send: the limit is {limit}."))
}

/// As JSON, whatever its `Content-Type` says.
pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|error| {
        let status = if error.is_data() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::BAD_REQUEST };
        Refusal::new(status, format!("The body is not the JSON that is wanted: {}", text::brief(&error, 200)))
    })
}
