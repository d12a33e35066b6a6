//! Routes that need no token: the instance, set-up and the ways to sign in.

use axum::{
    http::HeaderMap,
    response::{AppendHeaders, IntoResponse, Redirect, Response},
};
use planroom_base::error::Result;
use planroom_protocol::{
    Code, Instance, Newcomer, Refusal, Setup, SignIn, SignInMethod, SignInRedirect, SignInStart,
    User, Welcome,
};
use planroom_settings::{Settings, is_loopback};
use url::form_urlencoded;

use super::{
    Created, Exact, Json, Path, Query, Route, Site,
    Who::*,
    site::{SetCookie, cookie},
};
use crate::{
    accounts::{
        access::Caller,
        account::{
            setup, sign_in, single_sign_on,
            single_sign_on::{Finished, newcomer},
        },
    },
    app::App,
};

const FLOW_COOKIE: &str = "planroom_sign_in";
const NEWCOMER_COOKIE: &str = "planroom_newcomer";
const NO_NEWCOMER: &str = "No first sign-in waits in this browser.";

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/instance", instance).about(
            "getInstance",
            Public,
            "Read what a visitor may know",
        ),
        Route::post("/setup", set_up)
            .about("setUp", Public, "Make the first admin")
            .note("The token is the fragment of the printed link, `/setup#TOKEN`.")
            .refuses(Code::Conflict, "Planroom is set up already."),
        Route::post("/session", with_password)
            .about("signIn", Public, "Sign in with a password")
            .refuses(Code::Unauthorized, "The handle or the password is wrong."),
        Route::post("/auth/{method}/start", start)
            .about("startOutsideSignIn", Public, "Start signing in at an outside service")
            .note("The answer says where to send the browser.")
            .refuses(Code::Upstream, "The service failed."),
        Route::get("/auth/{method}/callback", callback)
            .about("finishOutsideSignIn", Public, "Finish signing in at an outside service")
            .answers(
                303,
                &[],
                "To `next`, a newcomer to `/welcome`, or to `/sign-in#error=MESSAGE`.",
            )
            .sets("Set-Cookie", "The session, if signing in succeeded."),
        Route::get("/newcomer", suggest)
            .about("getNewcomer", Public, "Read the handle and name suggested for a first sign-in")
            .refuses(Code::NotFound, NO_NEWCOMER),
        Route::post("/newcomer", confirm)
            .about("confirmNewcomer", Public, "Make the account for a first sign-in")
            .note("It needs the cookie that the service's callback set.")
            .refuses(Code::NotFound, NO_NEWCOMER)
            .refuses(Code::Conflict, "The handle is taken."),
    ]
}

async fn instance(app: App) -> Result<Json<Instance>> {
    let needs_setup = app.database.run(async |from| setup::is_needed(from).await).await?;
    Ok(Json(Instance {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        needs_setup,
        loopback_only: is_loopback_only(&app.settings),
        sign_in: single_sign_on::options(&app.settings),
        mail: app.settings.mail.is_set_up(),
    }))
}

fn is_loopback_only(settings: &Settings) -> bool {
    match &settings.public_url {
        Some(url) => is_loopback(url),
        None => settings.listen.ip().is_loopback() && settings.trusted_proxies.is_empty(),
    }
}

async fn set_up(
    app: App,
    site: Site,
    Json(setup): Json<Setup>,
) -> Result<(SetCookie, Created<User>)> {
    admit(&app, &site)?;
    let (user, session) = setup::complete(&app.database, &setup, &site.device).await?;
    Ok((site.session_cookie(&session), Created(user)))
}

async fn with_password(
    app: App,
    site: Site,
    Json(attempt): Json<SignIn>,
) -> Result<(SetCookie, Json<User>)> {
    admit(&app, &site)?;
    let (user, session) = sign_in::with_password(&app.accounts, &attempt, &site.device).await?;
    Ok((site.session_cookie(&session), Json(user)))
}

async fn start(
    app: App,
    site: Site,
    caller: Option<Caller>,
    Path(method): Path<SignInMethod>,
    Exact(request): Exact<SignInStart>,
) -> Result<(SetCookie, Json<SignInRedirect>)> {
    admit(&app, &site)?;
    let link = if request.link == Some(true) {
        let session = caller.as_ref().ok_or_else(Caller::ended)?.session();
        Some(session.ok_or_else(|| Refusal::forbidden("Only a signed-in browser can link."))?)
    } else {
        None
    };
    let redirect_url = site.link(match method {
        SignInMethod::Oidc => "api/v1/auth/oidc/callback",
        SignInMethod::Github => "api/v1/auth/github/callback",
    });
    let started =
        single_sign_on::start(&app.accounts, method, &request, link, redirect_url).await?;
    let cookie =
        site.cookie(FLOW_COOKIE, started.browser_key.expose(), single_sign_on::FLOW_SECONDS);
    Ok((cookie, Json(SignInRedirect { url: started.url.into() })))
}

/// A person sees the answer, so a failure leads to the sign-in page and not to JSON.
async fn callback(
    app: App,
    site: Site,
    headers: HeaderMap,
    Path(method): Path<SignInMethod>,
    query: Result<Query<single_sign_on::Callback>>,
) -> Response {
    let finished = async {
        app.accounts.limits.sign_in_from(site.device.address)?;
        let browser_key = cookie(&headers, FLOW_COOKIE);
        single_sign_on::finish(&app.accounts, method, query?.0, browser_key, &site.device).await
    };
    match finished.await {
        Ok(Finished::Newcomer(key)) => {
            let waiting = site.cookie(NEWCOMER_COOKIE, key.expose(), single_sign_on::FLOW_SECONDS);
            let cookies = AppendHeaders(waiting.into_iter().chain(site.cookie(FLOW_COOKIE, "", 0)));
            (cookies, Redirect::to(&site.path("welcome"))).into_response()
        }
        Ok(Finished::SignedIn { session, next }) => {
            let session = session.iter().flat_map(|session| site.session_cookie(session));
            let cookies = AppendHeaders(session.chain(site.cookie(FLOW_COOKIE, "", 0)));
            (cookies, Redirect::to(&site.path(&next))).into_response()
        }
        Err(error) => {
            let message = error.into_refusal().message;
            let encoded: String = form_urlencoded::byte_serialize(message.as_bytes()).collect();
            let page = format!("sign-in#error={}", encoded.replace('+', "%20"));
            Redirect::to(&site.path(&page)).into_response()
        }
    }
}

async fn suggest(app: App, headers: HeaderMap) -> Result<Json<Newcomer>> {
    let key = cookie(&headers, NEWCOMER_COOKIE).unwrap_or_default();
    app.database.run(async |from| newcomer::suggest(from, &key).await).await.map(Json)
}

async fn confirm(
    app: App,
    site: Site,
    headers: HeaderMap,
    Exact(chosen): Exact<Newcomer>,
) -> Result<(SetCookie, Created<Welcome>)> {
    admit(&app, &site)?;
    let key = cookie(&headers, NEWCOMER_COOKIE).unwrap_or_default();
    let (session, next) = newcomer::confirm(&app.accounts, &key, &chosen, &site.device).await?;
    Ok((site.session_cookie(&session), Created(Welcome { next })))
}

/// For what a stranger can try.
pub(super) fn admit(app: &App, site: &Site) -> Result<(), Refusal> {
    site.refuse_other_origins()?;
    app.accounts.limits.sign_in_from(site.device.address)
}
