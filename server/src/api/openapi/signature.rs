//! What a handler's own types say of its route. A type that says nothing here cannot be used.

use axum::{
    Extension,
    body::Body,
    extract::Request,
    http::HeaderMap,
    response::{NoContent, Response},
};
use planroom_base::error::Result;
use planroom_protocol::{Code, RoomId};
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::json;

use super::Operation;
use crate::{
    accounts::access::Caller,
    api::{
        Created, Exact, InRoom, Item, Json, Path, Query, Site, caller::ByToken, checks::Followed,
        site::SetCookie, socket::Upgrade,
    },
    app::App,
};

/// A handler whose arguments are `T`, in the form that axum's `Handler` gives them.
pub trait Signature<T> {
    fn describe(operation: &mut Operation<'_>);
}

macro_rules! signatures {
    ($(($($input:ident)*))*) => {$(
        impl<F, Answer, Marker, $($input: Input),*> Signature<(Marker, $($input,)*)> for F
        where
            F: FnOnce($($input),*) -> Answer,
            Answer: Future<Output: Output>,
        {
            fn describe(operation: &mut Operation<'_>) {
                $(<$input as Input>::describe(operation);)*
                <<Answer as Future>::Output as Output>::describe(operation);
            }
        }
    )*};
}

signatures!(() (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E G) (A B C D E G H));

#[diagnostic::on_unimplemented(note = "say what it reads with an `Input` in openapi/signature.rs")]
pub trait Input {
    fn describe(_: &mut Operation<'_>) {}
}

impl Input for App {}
impl<T> Input for Extension<T> {}
/// The route names those that it reads with `header`.
impl Input for HeaderMap {}
/// The route says what it is with `takes`.
impl Input for Body {}
impl Input for Request {}

impl Input for Caller {
    fn describe(operation: &mut Operation<'_>) {
        operation.signed(true);
    }
}

impl Input for Option<Caller> {
    fn describe(operation: &mut Operation<'_>) {
        operation.signed(false);
    }
}

impl Input for ByToken {
    fn describe(operation: &mut Operation<'_>) {
        operation.signed(true);
        operation.set("security", json!([{ "token": [] }]));
    }
}

impl Input for Site {
    fn describe(operation: &mut Operation<'_>) {
        operation.refusals(&[Code::Invalid]);
        if operation.writes {
            operation.refusals(&[Code::Forbidden, Code::RateLimited]);
        }
    }
}

impl Input for Upgrade {
    fn describe(operation: &mut Operation<'_>) {
        operation.answer(101, &[], "The connection is now a WebSocket.");
        operation.refusal(Code::Invalid, Some("The request is no WebSocket upgrade."));
        operation.refusals(&[Code::RateLimited]);
    }
}

impl<T: JsonSchema> Input for Path<T> {
    fn describe(operation: &mut Operation<'_>) {
        operation.path(SchemaGenerator::subschema_for::<T>);
    }
}

impl Input for InRoom {
    fn describe(operation: &mut Operation<'_>) {
        operation.signed(true);
        operation.path(SchemaGenerator::subschema_for::<RoomId>);
    }
}

impl<T: JsonSchema> Input for Item<T> {
    fn describe(operation: &mut Operation<'_>) {
        operation.path(SchemaGenerator::subschema_for::<T>);
    }
}

impl<T: JsonSchema> Input for Query<T> {
    fn describe(operation: &mut Operation<'_>) {
        operation.query(T::json_schema);
    }
}

impl<T: JsonSchema> Input for Json<T> {
    fn describe(operation: &mut Operation<'_>) {
        operation.json_body(SchemaGenerator::subschema_for::<T>);
    }
}

impl<T: JsonSchema> Input for Exact<T> {
    fn describe(operation: &mut Operation<'_>) {
        <Json<T> as Input>::describe(operation);
        operation.refuse_other_fields();
    }
}

impl<T: Input> Input for Result<T> {
    fn describe(operation: &mut Operation<'_>) {
        T::describe(operation);
    }
}

#[diagnostic::on_unimplemented(
    note = "return `Json`, `Created` or `NoContent`; or a `Response`, and give the route `answers`"
)]
pub trait Output {
    fn describe(_: &mut Operation<'_>) {}
}

/// The route says what it is with `answers`. A test fails if it does not.
impl Output for Response {}

impl Output for NoContent {
    fn describe(operation: &mut Operation<'_>) {
        operation.answer(204, &[], "Done.");
    }
}

impl Output for &'static str {
    fn describe(operation: &mut Operation<'_>) {
        operation.answer(200, &["text/plain"], "OK.");
    }
}

impl<T: JsonSchema> Output for Json<T> {
    fn describe(operation: &mut Operation<'_>) {
        operation.json_answer(200, "OK.", SchemaGenerator::subschema_for::<T>);
    }
}

impl<T: JsonSchema> Output for Followed<T> {
    fn describe(operation: &mut Operation<'_>) {
        <Json<T> as Output>::describe(operation);
        operation.other_form(200, "text/event-stream");
    }
}

impl<T: JsonSchema> Output for Created<T> {
    fn describe(operation: &mut Operation<'_>) {
        operation.json_answer(201, "Created.", SchemaGenerator::subschema_for::<T>);
    }
}

impl<T: Output> Output for (SetCookie, T) {
    fn describe(operation: &mut Operation<'_>) {
        T::describe(operation);
        operation.answer_header("Set-Cookie", "For a browser.");
    }
}

impl<T: Output> Output for (Option<SetCookie>, T) {
    fn describe(operation: &mut Operation<'_>) {
        <(SetCookie, T) as Output>::describe(operation);
    }
}

impl<T: Output> Output for Result<T> {
    fn describe(operation: &mut Operation<'_>) {
        T::describe(operation);
        operation.refusals(&[Code::Internal, Code::Unavailable]);
    }
}
