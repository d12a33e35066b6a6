//! Ties the end of a sign-in to the browser in which it began.

use oauth2::{CsrfToken, PkceCodeChallenge, PkceCodeVerifier};
use planroom_base::secret::{Secret, Vault, hash_token, new_token};
use planroom_protocol::SignInMethod;

/// The state, which travels through the service, and the key that stays in the browser's cookie.
///
/// The flow's row, the PKCE verifier and the nonce are all derived from the two together. So a
/// callback in another browser finds nothing, and the database holds nothing that finishes a flow.
pub struct Proof {
    pub method: SignInMethod,
    pub state: String,
    pub browser_key: Secret,
}

impl Proof {
    pub fn generate(method: SignInMethod) -> Self {
        Self { method, state: CsrfToken::new_random().into_secret(), browser_key: new_token("") }
    }

    pub(super) fn verifier(&self) -> PkceCodeVerifier {
        PkceCodeVerifier::new(self.derive("verifier"))
    }

    pub(super) fn challenge(&self) -> PkceCodeChallenge {
        PkceCodeChallenge::from_code_verifier_sha256(&self.verifier())
    }

    pub(super) fn nonce(&self) -> String {
        self.derive("nonce")
    }

    /// The id of the flow's row.
    pub fn row(&self) -> String {
        self.derive("row")
    }

    /// For the path to come back to, which may hold an invite's token.
    pub fn vault(&self) -> Vault {
        Vault::new(hash_token(&self.derive("vault")))
    }

    fn derive(&self, purpose: &str) -> String {
        let Self { method, state, browser_key } = self;
        hex::encode(hash_token(&format!("{purpose};{method:?};{};{state}", browser_key.expose())))
    }
}
