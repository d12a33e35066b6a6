//! The model endpoints that admins connect, each with an optional shared key, and reading them.

mod changing;

use anyhow::Context;
use planroom_base::{
    error::Result,
    secret::{Sealed, Secret, Vault},
};
use planroom_harness::{Endpoint, Extras, Habits};
use planroom_protocol::{Allowance, Provider, ProviderKind, ProviderName, Refusal, SharedBudget};
use planroom_settings::Settings;
use sqlx::{PgConnection, types::Json};
use url::Url;

pub use self::changing::{agent_model, check_size, delete, put};
use crate::accounts::habits;

/// Stands for whichever model an agent chooses by itself.
pub const AGENTS_OWN_MODEL: &str = "default";
const CONTEXT_TOKENS: std::ops::RangeInclusive<u32> = 1_024..=100_000_000;

/// The first row in this order is the default provider.
macro_rules! by_preference {
    () => {
        " ORDER BY preferred_at DESC NULLS LAST, created_at"
    };
}

#[derive(sqlx::FromRow)]
pub struct Stored {
    pub name: ProviderName,
    pub kind: ProviderKind,
    pub base_url: String,
    pub agent: Option<String>,
    pub machine_sign_in: bool,
    pub model: String,
    context_tokens: Option<i64>,
    secret: Option<Sealed>,
    revision: i64,
    github_sign_in: bool,
    allowance: Option<Json<Allowance>>,
    budget: Option<Json<SharedBudget>>,
    extras: Option<Sealed>,
    header_names: Vec<String>,
    query_names: Vec<String>,
    /// Those of `model`, once they are [recalled](Self::recall).
    #[sqlx(default)]
    habits: Option<Json<Habits>>,
    /// The admin's size, where a room chose another model whose own was not listed.
    #[sqlx(skip)]
    fallback_tokens: Option<u32>,
}

impl Stored {
    /// The size to work with: as it was set or else found, and no more than the endpoint reads.
    pub fn context_tokens(&self) -> Option<u32> {
        let habits = self.habits();
        habits.bound(self.set_tokens().or(habits.listed_tokens()).or(self.fallback_tokens))
    }

    /// The size that an admin set, or that a room chose its model with.
    pub fn set_tokens(&self) -> Option<u32> {
        self.context_tokens.and_then(|tokens| tokens.try_into().ok())
    }

    pub fn habits(&self) -> Habits {
        self.habits.map(|habits| habits.0).unwrap_or_default()
    }

    pub fn set_habits(&mut self, habits: Habits) {
        self.habits = Some(Json(habits));
    }

    /// Reads what is known of its model.
    pub async fn recall(&mut self, connection: &mut PgConnection) -> Result<Habits> {
        self.set_habits(habits::read(connection, &self.base_url, &self.model).await?);
        Ok(self.habits())
    }

    pub fn endpoint(&self, vault: &Vault, settings: &Settings) -> Result<Endpoint> {
        Ok(Endpoint {
            context_tokens: self.context_tokens(),
            habits: self.habits(),
            silence: settings.silence(),
            extras: self.extras(vault)?,
            ..Endpoint::new(self.kind, self.base_url.clone(), self.model.clone())
        })
    }

    pub fn extras(&self, vault: &Vault) -> Result<Extras> {
        let Some(sealed) = &self.extras else { return Ok(Extras::default()) };
        let packed = vault.open(sealed, &extras_place(&self.name))?;
        Ok(Extras::unpack(&packed).context("a provider's stored headers cannot be read")?)
    }

    /// What rooms may choose unless they bring a key.
    pub fn allowance(&self) -> Option<Allowance> {
        self.allowance.clone().map(|allowance| allowance.0)
    }

    /// The shared key's daily budget, if it limits anything.
    pub fn budget(&self) -> Option<SharedBudget> {
        self.budget.map(|budget| budget.0).filter(|budget| *budget != SharedBudget::default())
    }

    /// This provider as a room that chose `model` sees it. The admin's size holds for the admin's
    /// model, and for any whose size is neither `listed` nor found later.
    pub fn use_model(&mut self, model: String, listed: Option<i64>) {
        let least = i64::from(*CONTEXT_TOKENS.start());
        let listed = listed.map(|tokens| tokens.max(least));
        self.fallback_tokens = self.set_tokens();
        self.context_tokens = self.context_tokens.filter(|_| model == self.model).or(listed);
        self.model = model;
    }

    /// The revision of the shared key, if there is one.
    pub fn shared_revision(&self) -> Option<i64> {
        (self.secret.is_some() || self.machine_sign_in).then_some(self.revision)
    }

    pub fn shared_key(&self, vault: &Vault) -> Result<Option<Secret>> {
        Ok(self.secret.as_ref().map(|sealed| vault.open(sealed, &place(&self.name))).transpose()?)
    }

    /// A key is only ever sent to the scheme, host and port that it was given for.
    pub fn is_at(&self, base_url: &str) -> bool {
        let origin = |url: &str| Url::parse(url).ok().map(|url| url.origin());
        origin(&self.base_url) == origin(base_url)
    }
}

/// What a provider's shared key is sealed to.
pub fn place(name: &ProviderName) -> String {
    format!("provider {name}")
}

/// What its extra headers and query parameters are sealed to.
pub fn extras_place(name: &ProviderName) -> String {
    format!("the extras of provider {name}")
}

pub fn missing(name: &ProviderName) -> Refusal {
    Refusal::not_found(format!("There is no provider named {name}."))
}

/// The default provider comes first.
pub async fn all(connection: &mut PgConnection) -> Result<Vec<Stored>> {
    let query = sqlx::query_as(concat!(
        "SELECT * FROM providers LEFT JOIN model_habits USING (base_url, model)",
        by_preference!()
    ));
    Ok(query.fetch_all(connection).await?)
}

/// The same, as every account may see them.
pub async fn list(connection: &mut PgConnection) -> Result<Vec<Provider>> {
    let rows = all(connection).await?;
    let describe = |(index, stored): (usize, Stored)| Provider {
        context_tokens: stored.set_tokens(),
        found_context_tokens: stored.context_tokens().filter(|&it| Some(it) != stored.set_tokens()),
        kind: stored.habits().protocol(stored.kind),
        allowance: stored.allowance(),
        budget: stored.budget(),
        has_shared_key: stored.shared_revision().is_some(),
        machine_sign_in: stored.machine_sign_in,
        agent: stored.agent,
        default: index == 0,
        name: stored.name,
        header_names: stored.header_names,
        query_names: stored.query_names,
        base_url: stored.base_url,
        model: stored.model,
        github_sign_in: stored.github_sign_in,
    };
    Ok(rows.into_iter().enumerate().map(describe).collect())
}

/// The named provider, or else the default. It cannot change until the transaction ends.
pub async fn hold(
    connection: &mut PgConnection,
    name: Option<&ProviderName>,
) -> Result<Option<Stored>> {
    let query = sqlx::query_as(concat!(
        "SELECT * FROM providers WHERE name = $1 OR $1 IS NULL",
        by_preference!(),
        " LIMIT 1 FOR SHARE"
    ));
    Ok(query.bind(name).fetch_optional(connection).await?)
}

/// A provider's whole row, secrets sealed, for [`copy_in`] on a database with the same key.
pub async fn copy_out(
    connection: &mut PgConnection,
    name: Option<&ProviderName>,
) -> Result<Option<serde_json::Value>> {
    let Some(stored) = hold(connection, name).await? else { return Ok(None) };
    let row = sqlx::query_scalar("SELECT to_jsonb(providers) FROM providers WHERE name = $1");
    Ok(row.bind(stored.name).fetch_optional(connection).await?)
}

/// It leaves out the allowance and the budget, which would cut an evaluation short.
pub async fn copy_in(connection: &mut PgConnection, row: &serde_json::Value) -> Result<()> {
    let copy = sqlx::query(
        "INSERT INTO providers
         SELECT * FROM jsonb_populate_record(NULL::providers, $1::jsonb - 'allowance' - 'budget')",
    );
    copy.bind(row).execute(connection).await?;
    Ok(())
}
