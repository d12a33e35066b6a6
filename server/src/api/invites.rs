//! Routes for making invites, and for joining through one.

use axum::{extract::State, http::StatusCode};
use planroom_protocol::{
    Code, CreatedInvite, InviteAcceptance, InviteId, InviteList, InvitePreview, InviteToken,
    NewInvite, Refusal, RoomId,
};

use super::{Json, Path, Route, Site, site::SetCookie};
use crate::{
    access::Caller,
    account::{password, session, user},
    app::App,
    error::Result,
    room::invite,
};

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/rooms/{id}/invites", list),
        Route::post("/rooms/{id}/invites", create),
        Route::delete("/rooms/{id}/invites/{invite}", revoke),
        Route::post("/invites/preview", preview),
        Route::post("/invites/accept", accept),
    ]
}

async fn list(
    State(app): State<App>,
    caller: Caller,
    Path(room): Path<RoomId>,
) -> Result<Json<InviteList>> {
    let by = caller.handle()?;
    let invites = app.database.run(async |from| invite::list(from, by, &room).await).await?;
    Ok(Json(InviteList { invites }))
}

async fn create(
    State(app): State<App>,
    caller: Caller,
    site: Site,
    Path(room): Path<RoomId>,
    Json(new): Json<NewInvite>,
) -> Result<(StatusCode, Json<CreatedInvite>)> {
    let by = caller.handle()?;
    let created = app.database.transaction(async |to| invite::create(to, by, &room, &new).await);
    let (invite, token) = created.await?;
    let token = token.expose().to_owned();
    let url = site.link(&format!("invite#{token}"));
    Ok((StatusCode::CREATED, Json(CreatedInvite { invite, token, url })))
}

async fn revoke(
    State(app): State<App>,
    caller: Caller,
    Path((room, id)): Path<(RoomId, InviteId)>,
) -> Result<StatusCode> {
    let by = caller.handle()?;
    app.database.transaction(async |to| invite::revoke(to, by, &room, &id).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn preview(
    State(app): State<App>,
    site: Site,
    Json(InviteToken { token }): Json<InviteToken>,
) -> Result<Json<InvitePreview>> {
    app.limits.sign_in_from(site.device.address)?;
    app.database.run(async |from| invite::preview(from, &token).await).await.map(Json)
}

async fn accept(
    State(app): State<App>,
    caller: Option<Caller>,
    site: Site,
    Json(InviteAcceptance { token, handle, password }): Json<InviteAcceptance>,
) -> Result<(Option<SetCookie>, Json<InvitePreview>)> {
    let (handle, password) = match (handle.zip(password), &caller) {
        (Some(account), _) => account,
        (None, Some(caller)) => {
            let handle = caller.handle()?;
            let joined = app.rooms.transaction(async |transaction, editor| {
                invite::redeem(transaction, editor, &token, handle).await
            });
            return Ok((None, Json(joined.await?)));
        }
        (None, None) => {
            let message = "Sign in first, or give a handle and a password for a new account.";
            return Err(Refusal::new(Code::Unauthorized, message).into());
        }
    };
    site.refuse_other_origins()?;
    app.limits.sign_in_from(site.device.address)?;
    // Without a live invite, nobody gets a password hashed or learns that a handle is taken.
    app.database.run(async |from| invite::preview(from, &token).await).await?;
    let hash = password::hash(&password).await?;
    let joined = app.rooms.transaction(async |transaction, editor| {
        user::create(transaction, Some(&handle), &handle, Some(&hash), false).await?;
        let session = session::start(transaction, &handle, &site.device).await?;
        Ok((session, invite::redeem(transaction, editor, &token, &handle).await?))
    });
    let (session, invite) = joined.await?;
    Ok((Some(site.session_cookie(&session)), Json(invite)))
}
