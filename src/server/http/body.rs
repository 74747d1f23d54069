//! Reads a request's body within the limits on its size, its time and the memory of all bodies together.

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;
use tokio::sync::SemaphorePermit;
use tokio::time::timeout;

use crate::server::app::App;
use crate::server::limits::{self, MB};
use crate::server::refusal::Refusal;
use crate::text;

/// Its room is given back when the permit is dropped.
pub async fn read(app: &App, body: Body, most: usize) -> Result<(Bytes, SemaphorePermit<'_>), Refusal> {
    let too_large = || {
        let limit = if most < MB { format!("{} KB", most >> 10) } else { format!("{} MB", most / MB) };
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("That is too much to send: the limit is {limit}."))
    };
    let length = body.size_hint().upper().unwrap_or(most as u64);
    if length > most as u64 {
        return Err(too_large());
    }
    let kilobytes = if length > limits::SMALL_BODY as u64 { length >> 10 } else { 0 };
    let reading = async {
        let room = app.body_room.acquire_many(kilobytes as u32).await.map_err(Refusal::our_fault)?;
        match Limited::new(body, most).collect().await {
            Ok(whole) => Ok((whole.to_bytes(), room)),
            Err(error) if error.is::<LengthLimitError>() => Err(too_large()),
            Err(_) => Err(Refusal::new(StatusCode::BAD_REQUEST, "The request was cut short.")),
        }
    };
    let too_slow = || Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request took too long to arrive.");
    timeout(limits::BODY_TIME, reading).await.map_err(|_| too_slow())?
}

/// As JSON, whatever its `Content-Type` says.
pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|error| {
        let status = if error.is_data() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::BAD_REQUEST };
        Refusal::new(status, format!("The body is not the JSON that is wanted: {}", text::brief(&error, 200)))
    })
}
