//! The API's description in OpenAPI 3.1, made from the routes themselves, and the routes to it.

pub mod frames;
mod operation;
mod refusals;
mod signature;

use std::sync::LazyLock;

use planroom_base::error::Result;
use planroom_protocol::{Refusal, WebhookPayload};
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::{Json, Path, Route, Who::Public, groups, site::SESSION_COOKIE};
use crate::app::App;

pub use self::{frames::Frames, operation::Operation, signature::Signature};

const LICENSE: &str = env!("CARGO_PKG_LICENSE");
const INTRODUCTION: &str = "JSON is camelCase and times are Unix seconds. Ignore fields and frames \
    that you do not know. An error is `{code, message, retryAfter?}`, and its message is written \
    for a person. After `unavailable`, repeat a write under the same `requestId` or \
    `Idempotency-Key`. An operation's `x-who` is the least that its caller must be, and a socket's \
    `x-frames` is what each side sends.";

pub(super) fn routes() -> Vec<Route> {
    vec![
        Route::get("/openapi.json", served).about("getOpenApi", Public, "Read this description"),
        Route::get("/schemas/{file}", frame_schema)
            .about("getFrameSchema", Public, "Read the JSON Schema of a socket's frames")
            .one_of("file", &frames::FILES),
    ]
}

async fn served(app: App) -> Json<Value> {
    static DOCUMENT: LazyLock<Value> = LazyLock::new(document);
    let mut document = DOCUMENT.clone();
    if let Some(prefix) = app.settings.base_path().strip_suffix('/').filter(|it| !it.is_empty()) {
        document["servers"][0]["url"] = prefix.into();
    }
    Json(document)
}

async fn frame_schema(Path(file): Path<String>) -> Result<Json<Value>> {
    let missing = || Refusal::not_found(format!("The schemas are {}.", frames::FILES.join(", ")));
    let found = frames::FRAMES.into_iter().find(|frames| frames.file == file);
    Ok(Json(found.ok_or_else(missing)?.document()))
}

/// The description of a server that has no sub-path.
pub fn document() -> Value {
    let mut settings = SchemaSettings::draft2020_12();
    settings.definitions_path = "/components/schemas".into();
    let mut generator = settings.into_generator();
    let (mut tags, mut paths) = (Vec::new(), json!({}));
    for (tag, routes) in groups() {
        tags.push(json!({ "name": tag }));
        for route in routes {
            let path = route.full_path();
            let mut operation = Operation::new(&mut generator, &path, !route.method.is_safe());
            operation.set("tags", json!([tag]));
            route.describe(&mut operation);
            paths[&path][route.method.as_str().to_lowercase()] = operation.finish();
        }
    }
    tags.dedup();
    let responses = refusals::components(&mut generator);
    let payload = json!({ "schema": generator.subschema_for::<WebhookPayload>() });
    let event = json!({
        "operationId": "receiveWebhook",
        "summary": "An event, signed as Standard Webhooks specifies",
        "security": [],
        "requestBody": { "required": true, "content": { "application/json": payload } },
        "responses": { "2XX": { "description": "It is not sent again." } },
    });
    let token = json!({
        "type": "http",
        "scheme": "bearer",
        "description": "An API token. A read-only one can only `GET`, and its sockets only listen.",
    });
    let session = json!({
        "type": "apiKey",
        "in": "cookie",
        "name": SESSION_COOKIE,
        "description": "With it, writes and socket upgrades need Planroom's own `Origin`.",
    });
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Planroom",
            "version": env!("CARGO_PKG_VERSION"),
            "description": INTRODUCTION,
            "license": { "name": LICENSE, "identifier": LICENSE },
        },
        "servers": [{ "url": "/" }],
        "tags": tags,
        "paths": paths,
        "webhooks": { "event": { "post": event } },
        "components": {
            "securitySchemes": { "token": token, "session": session },
            "responses": responses,
            "schemas": generator.definitions(),
        },
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    /// What a handler's types cannot enforce.
    #[test]
    fn every_route_has_a_name_of_its_own_an_answer_and_all_its_parameters() {
        let (document, mut names) = (super::document(), BTreeSet::new());
        for route in crate::api::routes() {
            let (method, path) = (&route.method, route.full_path());
            let route = format!("{method} {path}");
            let operation = &document["paths"][&path][method.as_str().to_lowercase()];
            assert!(names.insert(operation["operationId"].to_string()), "{route}: its id is taken");
            let mut statuses = operation["responses"].as_object().unwrap().keys();
            assert!(statuses.any(|status| status.as_str() < "400"), "{route}: give it `answers`");
            let parameters = operation["parameters"].as_array().into_iter().flatten();
            let in_path = parameters.filter(|parameter| parameter["in"] == "path").count();
            assert_eq!(in_path, path.matches('{').count(), "{route}: its `Path` leaves some out");
        }
    }
}
