//! Routes for an account's email, and for the links that are mailed.

use axum::response::{IntoResponse, NoContent, Redirect, Response};
use planroom_base::error::Result;
use planroom_protocol::{
    Code, ForgottenPassword, MailChange, MailSettings, MailToken, MailedInvite, NewMailAddress,
    Role,
};
use planroom_services::mail::{Mailer, parse_address};

use super::{Exact, InRoom, Json, Query, Route, Site, Who::*, sign_in::admit};
use crate::{
    accounts::{
        access::Caller,
        account::{forgotten, sign_in},
        mail::{address, choices},
        mailed_invite,
    },
    app::App,
};

const NO_MAIL: &str = "The server sends no mail.";
const NOT_TAKEN: &str = "The mail server did not take the message.";

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/me/mail", read).about("getMail", Account, "Read your address and choices"),
        Route::patch("/me/mail", change).about("changeMail", Account, "Choose what is mailed"),
        Route::put("/me/mail/address", propose)
            .about("setMailAddress", Account, "Mail a link that confirms a new address")
            .refuses(Code::Forbidden, "The password is wrong.")
            .refuses(Code::Conflict, NO_MAIL)
            .refuses(Code::Upstream, NOT_TAKEN),
        Route::delete("/me/mail/address", remove).about(
            "removeMailAddress",
            Account,
            "Remove your address",
        ),
        Route::post("/me/mail/confirm", confirm)
            .about("confirmMailAddress", Account, "Confirm an address with its link's token")
            .refuses(Code::NotFound, "The link has ended, or is for another account."),
        Route::put("/rooms/{id}/mute", mute).about("muteRoom", Viewer, "Get no mail about a room"),
        Route::delete("/rooms/{id}/mute", unmute).about(
            "unmuteRoom",
            Viewer,
            "Get mail about a room again",
        ),
        Route::post("/unsubscribe", unsubscribe)
            .about("unsubscribe", Public, "Turn an account's mail off with a message's token")
            .note("This is the one-click address of RFC 8058. Its body is not read.")
            .refuses(Code::NotFound, "The link has expired."),
        Route::get("/unsubscribe", ask_first)
            .about("openUnsubscribe", Public, "Go to the page that offers to unsubscribe")
            .note("It changes nothing, since scanners follow the links in mail.")
            .answers(303, &[], "To that page."),
        Route::post("/invites/mail", invite)
            .about("mailInvite", TeamMember, "Mail an invite that you made")
            .refuses(Code::NotFound, "The invite has expired or was revoked.")
            .refuses(Code::Conflict, NO_MAIL)
            .refuses(Code::Upstream, NOT_TAKEN),
        Route::post("/password-links/mail", forgot)
            .about("mailPasswordLink", Public, "Ask for a password link by mail")
            .note("The answer is the same whether or not there is such an account.")
            .refuses(Code::Conflict, NO_MAIL),
    ]
}

async fn read(app: App, caller: Caller) -> Result<Json<MailSettings>> {
    let (handle, delay) = (caller.handle()?, app.settings.mail.mail_delay_seconds);
    app.database.run(async |from| choices::read(from, handle, delay).await).await.map(Json)
}

async fn change(app: App, caller: Caller, Exact(change): Exact<MailChange>) -> Result<NoContent> {
    let handle = caller.handle()?;
    app.database.transaction(async |to| choices::change(to, handle, change).await).await?;
    Ok(NoContent)
}

async fn propose(app: App, caller: Caller, Exact(new): Exact<NewMailAddress>) -> Result<NoContent> {
    let handle = caller.handle()?;
    let (mailer, to) = (Mailer::require(&app.settings)?, parse_address(&new.address)?);
    sign_in::require_password(&app.accounts, handle, new.password.as_deref()).await?;
    address::propose(&app.accounts, &mailer, handle, to).await?;
    Ok(NoContent)
}

async fn remove(app: App, caller: Caller) -> Result<NoContent> {
    let handle = caller.handle()?;
    app.database.transaction(async |to| address::remove(to, handle).await).await?;
    Ok(NoContent)
}

async fn confirm(app: App, caller: Caller, Json(link): Json<MailToken>) -> Result<NoContent> {
    let handle = caller.handle()?;
    app.database.transaction(async |to| address::confirm(to, handle, &link.token).await).await?;
    Ok(NoContent)
}

async fn mute(call: InRoom) -> Result<NoContent> {
    set_muted(&call, true).await
}

async fn unmute(call: InRoom) -> Result<NoContent> {
    set_muted(&call, false).await
}

async fn set_muted(call: &InRoom, muted: bool) -> Result<NoContent> {
    call.require(Role::Viewer).await?;
    let (room, by) = (&call.room, call.by()?);
    call.app.database.run(async |to| choices::set_muted(to, room, by, muted).await).await?;
    Ok(NoContent)
}

/// It takes any origin and no cookie: a mail provider's server calls it, for all of its users.
async fn unsubscribe(app: App, Query(link): Query<MailToken>) -> Result<NoContent> {
    app.database.run(async |to| choices::unsubscribe(to, &link.token).await).await?;
    Ok(NoContent)
}

async fn ask_first(site: Site, Query(link): Query<MailToken>) -> Response {
    let token: String = url::form_urlencoded::byte_serialize(link.token.as_bytes()).collect();
    Redirect::to(&site.path(&format!("unsubscribe#{token}"))).into_response()
}

async fn invite(app: App, caller: Caller, Exact(mailed): Exact<MailedInvite>) -> Result<NoContent> {
    mailed_invite::send(&app.accounts, caller.handle()?, &mailed).await?;
    Ok(NoContent)
}

async fn forgot(app: App, site: Site, Json(asked): Json<ForgottenPassword>) -> Result<NoContent> {
    admit(&app, &site)?;
    forgotten::ask(&app.accounts, &asked.account)?;
    Ok(NoContent)
}
