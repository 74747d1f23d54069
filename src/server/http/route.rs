//! One address, and who may use it. There is no other way to add a handler, so none can be left unguarded.

use std::sync::Arc;

use axum::handler::Handler;
use axum::http::Method;
use axum::routing::{self, MethodRouter};

use crate::server::app::App;
use crate::server::limits;

/// For any but the first, the handler can take an `Extension<User>`.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Anyone,
    Member,
    Staff,
}

pub struct Route {
    pub method: Method,
    pub path: &'static str,
    pub access: Access,
    pub body_limit: usize,
    pub handler: MethodRouter<Arc<App>>,
}

impl Route {
    pub fn get<T: 'static>(path: &'static str, access: Access, handler: impl Handler<T, Arc<App>>) -> Route {
        Route { method: Method::GET, path, access, body_limit: limits::SMALL_BODY, handler: routing::get(handler) }
    }

    pub fn post<T: 'static>(path: &'static str, access: Access, handler: impl Handler<T, Arc<App>>) -> Route {
        Route { method: Method::POST, path, access, body_limit: limits::SMALL_BODY, handler: routing::post(handler) }
    }

    pub fn put<T: 'static>(path: &'static str, access: Access, handler: impl Handler<T, Arc<App>>) -> Route {
        Route { method: Method::PUT, path, access, body_limit: limits::SMALL_BODY, handler: routing::put(handler) }
    }

    pub fn delete<T: 'static>(path: &'static str, access: Access, handler: impl Handler<T, Arc<App>>) -> Route {
        let handler = routing::delete(handler);
        Route { method: Method::DELETE, path, access, body_limit: limits::SMALL_BODY, handler }
    }

    /// For one that takes files.
    pub fn with_large_body(self) -> Route {
        Route { body_limit: limits::LARGE_BODY, ..self }
    }
}
