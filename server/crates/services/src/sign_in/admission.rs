//! Whom the operator's lists admit, by what an OpenID Connect provider claims of them.

use planroom_protocol::Refusal;
use planroom_settings::OidcSettings;
use serde_json::{Map, Value};

use super::{Listing, is_at_domain};

const GOOGLE: &str = "https://accounts.google.com";

/// From a verified ID token, and from UserInfo where that lacks the address or the groups.
#[derive(Default)]
pub struct Claims {
    pub email: Option<String>,
    pub email_verified: Option<bool>,
    /// By their names in the token.
    pub others: Map<String, Value>,
}

impl Claims {
    fn text(&self, name: &str) -> Option<&str> {
        self.others.get(name)?.as_str()
    }

    pub fn lacks_address(&self) -> bool {
        self.email.is_none() || self.email_verified.is_none()
    }

    pub fn lacks_groups(&self, settings: &OidcSettings) -> bool {
        !settings.oidc_groups.is_empty()
            && !self.others.contains_key(&settings.oidc_groups_claim)
            && !self.has_too_many_groups(settings)
    }

    /// Entra then leaves them all out, and says where else to ask.
    fn has_too_many_groups(&self, settings: &OidcSettings) -> bool {
        let elsewhere = self.others.get("_claim_names");
        elsewhere.is_some_and(|names| names.get(&settings.oidc_groups_claim).is_some())
    }
}

/// Someone must be on each list that is set.
pub fn check(settings: &OidcSettings, claims: &Claims) -> Result<Listing, Refusal> {
    let verdicts = [
        (&settings.oidc_domains, "domains", by_domain(settings, claims)),
        (&settings.oidc_tenants, "tenants", by_tenant(settings, claims)),
        (&settings.oidc_groups, "groups", by_group(settings, claims)),
    ];
    let mut listing = Listing::NoList;
    for (_, what, verdict) in verdicts.into_iter().filter(|(list, ..)| !list.is_empty()) {
        verdict.map_err(|cause| {
            Refusal::forbidden(format!("This server admits only certain {what}, and {cause}."))
        })?;
        listing = Listing::Listed;
    }
    Ok(listing)
}

/// Completes the refusal's sentence.
type Verdict = Result<(), &'static str>;

fn on_list(listed: bool) -> Verdict {
    if listed { Ok(()) } else { Err("that account is in none of them") }
}

fn by_domain(settings: &OidcSettings, claims: &Claims) -> Verdict {
    let domains = &settings.oidc_domains;
    // A private Google account can have a verified address at any domain, and keeps it after its
    // holder has left. Only `hd` says that the domain's organisation runs the account.
    if settings.oidc_issuer.as_deref() == Some(GOOGLE) {
        let hosted = claims.text("hd").ok_or("that is a private Google account")?;
        return on_list(domains.contains(&hosted.to_ascii_lowercase()));
    }
    on_list(claims.email.as_ref().is_some_and(|email| is_at_domain(email, domains)))?;
    if claims.email_verified != Some(true) {
        return Err("the provider does not say that your address is verified. \
                    The operator can admit by tenant or group instead");
    }
    Ok(())
}

fn by_tenant(settings: &OidcSettings, claims: &Claims) -> Verdict {
    let tenant = claims.text("tid").ok_or("the provider named no tenant")?.to_ascii_lowercase();
    on_list(settings.oidc_tenants.contains(&tenant))?;
    // A tenant's guests have its `tid` too. Their `idp` names where their account really is.
    let is_guest = claims.text("idp").is_some_and(|home| !home.contains(&tenant))
        || claims.others.get("acct").is_some_and(|status| status == 1);
    if is_guest { Err("that account is only a guest there") } else { Ok(()) }
}

fn by_group(settings: &OidcSettings, claims: &Claims) -> Verdict {
    if claims.has_too_many_groups(settings) {
        return Err("you are in too many for the provider to name them. \
                    The operator can have it send only those that are assigned to Planroom");
    }
    let groups = match claims.others.get(&settings.oidc_groups_claim) {
        Some(Value::Array(groups)) => groups.as_slice(),
        Some(group) => std::slice::from_ref(group),
        None => return Err("the provider named none of yours"),
    };
    on_list(settings.oidc_groups.iter().any(|listed| groups.iter().any(|group| group == listed)))
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use serde_json::json;

    use super::*;

    #[derive(Parser)]
    struct Arguments {
        #[command(flatten)]
        settings: OidcSettings,
    }

    /// Checks what each person is told. Empty: they are let in.
    #[track_caller]
    fn assert_told(issuer: &str, lists: &str, people: &[(Value, &str)]) {
        let line = format!("planroom --oidc-client-id id --oidc-issuer {issuer} {lists}");
        let settings = Arguments::parse_from(line.split(' ')).settings;
        for (token, cause) in people {
            let claims = Claims {
                email: token["email"].as_str().map(String::from),
                email_verified: token["email_verified"].as_bool(),
                others: token.as_object().unwrap().clone(),
            };
            match check(&settings, &claims) {
                Ok(listing) => assert!(listing == Listing::Listed && cause.is_empty(), "{token}"),
                Err(Refusal { message, .. }) => {
                    assert!(!cause.is_empty() && message.contains(cause), "{token}: {message}");
                }
            }
        }
    }

    #[test]
    fn google_admits_by_the_hosted_domain_and_not_by_the_address() {
        let person = |hd| json!({ "email": "a@example.com", "email_verified": true, "hd": hd });
        let people = [
            (person(Some("Example.com")), ""),
            (person(None), "private Google account"),
            (person(Some("example.org")), "none of them"),
        ];
        assert_told(GOOGLE, "--oidc-domains example.com", &people);
    }

    #[test]
    fn a_tenant_admits_its_own_accounts_and_not_its_guests() {
        let people = [
            (json!({ "tid": "a1-b2" }), ""),
            (json!({ "tid": "a1-b2", "idp": "https://sts.windows.net/a1-b2/", "acct": 0 }), ""),
            (json!({ "tid": "a1-b2", "idp": "https://sts.windows.net/c3-d4/" }), "guest"),
            (json!({ "tid": "a1-b2", "acct": 1 }), "guest"),
            (json!({ "tid": "c3-d4" }), "none of them"),
            (json!({}), "no tenant"),
        ];
        assert_told("https://entra.test", "--oidc-tenants A1-B2", &people);
    }

    #[test]
    fn a_group_counts_by_its_exact_name_and_beside_every_other_list() {
        let people = [
            (json!({ "tid": "t", "roles": ["Other", "Staff"] }), ""),
            (json!({ "tid": "t", "roles": "Staff" }), ""),
            (json!({ "tid": "t", "roles": ["staff", "Staff2"] }), "none of them"),
            (json!({ "tid": "t", "groups": ["Staff"] }), "named none"),
            (json!({ "tid": "t", "_claim_names": { "roles": "src1" } }), "too many"),
            (json!({ "tid": "u", "roles": ["Staff"] }), "tenants"),
        ];
        let lists = "--oidc-tenants t --oidc-groups Staff --oidc-groups-claim roles";
        assert_told("https://entra.test", lists, &people);
    }
}
