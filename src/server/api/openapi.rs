//! The API's description of itself, made from the same endpoints and types that serve it.

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::endpoint::{Endpoint, Error, MakeSchema};
use crate::server::http::Access;

pub fn document(endpoints: impl Iterator<Item = Endpoint>) -> Value {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = "/components/schemas".into());
    let (mut schemas, mut paths) = (settings.into_generator(), json!({}));
    for endpoint in endpoints {
        paths[endpoint.route.path][endpoint.route.method.as_str().to_lowercase()] = operation(&endpoint, &mut schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "grade", "version": "1"},
        "paths": paths,
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    })
}

fn operation(endpoint: &Endpoint, schemas: &mut SchemaGenerator) -> Value {
    let mut parameters = Vec::new();
    for name in endpoint.route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}')) {
        parameters.push(json!({"in": "path", "name": name, "required": true, "schema": {"type": "string"}}));
    }
    for its in &endpoint.parameters {
        let schema = (its.schema)(schemas);
        parameters.push(json!({"in": its.place, "name": its.name, "description": its.meaning, "schema": schema}));
    }
    let mut content = |make: MakeSchema| json!({"application/json": {"schema": make(schemas)}});
    let mut answer = json!({"description": endpoint.status.canonical_reason()});
    if let Some(gives) = endpoint.gives {
        answer["content"] = content(gives);
    }
    let refusal = json!({"description": "Refused", "content": content(SchemaGenerator::subschema_for::<Error>)});
    let mut operation = json!({
        "summary": endpoint.summary,
        "parameters": parameters,
        "responses": {endpoint.status.as_str(): answer, "default": refusal},
    });
    if let Some(takes) = endpoint.takes {
        operation["requestBody"] = json!({"required": true, "content": content(takes)});
    }
    if endpoint.route.access != Access::Anyone {
        operation["security"] = json!([{"token": []}]);
    }
    if endpoint.route.access == Access::Staff {
        operation["description"] = json!("For staff only.");
    }
    operation
}
