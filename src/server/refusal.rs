//! Why a request was not carried out, in words for whoever made it.

use std::time::Duration;

use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::{IntoResponse, Response};

use super::person::PersonError;
use super::store::StoreError;
use super::work::WorkError;
use crate::submission::SubmissionError;

/// It leaves as plain text, which `routes` then dresses as JSON or as a page.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
    retry_after: Option<Duration>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Refusal {
        Refusal { status, message: message.into(), retry_after: None }
    }

    pub fn invalid(message: impl Into<String>) -> Refusal {
        Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    /// An error that was worded for a terminal, and its help, as sentences.
    pub fn explaining(error: &impl std::error::Error) -> Refusal {
        let sentence = |clause: &str| {
            let mut rest = clause.chars();
            let first: String = rest.next().into_iter().flat_map(char::to_uppercase).collect();
            format!("{first}{}.", rest.as_str())
        };
        Refusal::invalid(error.to_string().split("\nhelp: ").map(sentence).collect::<Vec<_>>().join(" "))
    }

    pub fn forbidden(message: impl Into<String>) -> Refusal {
        Refusal::new(StatusCode::FORBIDDEN, message)
    }

    pub fn not_found(what: &str) -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, format!("There is no such {what}."))
    }

    pub fn too_many(message: impl Into<String>, retry_after: Duration) -> Refusal {
        Refusal { retry_after: Some(retry_after), ..Refusal::new(StatusCode::TOO_MANY_REQUESTS, message) }
    }

    /// The `cause` goes to the log, and no further.
    pub fn our_fault(cause: impl std::fmt::Display) -> Refusal {
        tracing::error!("a request failed: {cause}");
        Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "The server could not do that just now. Try again in a moment.")
    }

    /// Its status and headers, for a `body` that tells of it in its own way.
    pub fn with_body(&self, body: impl IntoResponse) -> Response {
        let retry_after = self.retry_after.map(|time| [(RETRY_AFTER, time.as_secs().max(1).to_string())]);
        (self.status, retry_after, body).into_response()
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Refusal {
        match error {
            StoreError::Full => {
                tracing::error!("{error}");
                let message =
                    "The server's disk is full, so nothing was saved. Keep your own copy, and tell the staff.";
                Refusal::new(StatusCode::INSUFFICIENT_STORAGE, message)
            }
            StoreError::Nul => Refusal::explaining(&error),
            _ => Refusal::our_fault(error),
        }
    }
}

impl From<PersonError> for Refusal {
    fn from(error: PersonError) -> Refusal {
        Refusal::explaining(&error)
    }
}

impl From<WorkError> for Refusal {
    fn from(error: WorkError) -> Refusal {
        match error {
            WorkError::TooLarge(_) | WorkError::Submission(SubmissionError::TooLarge(..)) => {
                Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, error.to_string())
            }
            _ => Refusal::invalid(error.to_string()),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        self.with_body(self.message.clone())
    }
}
