//! A route of the API, with what its description needs.

use axum::http::StatusCode;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;

use crate::server::http::Route;

pub type MakeSchema = fn(&mut SchemaGenerator) -> Schema;

pub struct Endpoint {
    pub route: Route,
    pub summary: &'static str,
    pub parameters: Vec<Parameter>,
    pub takes: Option<MakeSchema>,
    pub status: StatusCode,
    pub gives: Option<MakeSchema>,
}

/// One that may be left out. Those in the path need no mention.
pub struct Parameter {
    pub place: &'static str,
    pub name: &'static str,
    pub meaning: &'static str,
    pub schema: MakeSchema,
}

/// What comes with every status of 400 or more.
#[derive(JsonSchema, Serialize)]
pub struct Error<'a> {
    pub message: &'a str,
}

impl Endpoint {
    pub fn new(route: Route, summary: &'static str) -> Endpoint {
        Endpoint { route, summary, parameters: Vec::new(), takes: None, status: StatusCode::NO_CONTENT, gives: None }
    }

    pub fn takes<T: JsonSchema>(self) -> Endpoint {
        Endpoint { takes: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn gives<T: JsonSchema>(self, status: StatusCode) -> Endpoint {
        Endpoint { status, gives: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn query<T: JsonSchema>(mut self, name: &'static str, meaning: &'static str) -> Endpoint {
        self.parameters.push(Parameter { place: "query", name, meaning, schema: SchemaGenerator::subschema_for::<T> });
        self
    }

    pub fn header(mut self, name: &'static str, meaning: &'static str) -> Endpoint {
        let schema = SchemaGenerator::subschema_for::<String>;
        self.parameters.push(Parameter { place: "header", name, meaning, schema });
        self
    }
}
