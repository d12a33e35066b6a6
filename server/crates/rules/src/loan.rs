//! The book of a room's loans: who lends now, on what terms, and what has been spent.

use std::collections::BTreeMap;

use planroom_protocol::{Handle, KeyState, Owner, PausedLoan, Spent, Terms, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Job, Key};

pub const DAY_SECONDS: Timestamp = 86_400;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Lending {
    pub(super) owner: Option<Handle>,
    /// Who was the owner until their budget ran out, and is again on the next day. Never set beside
    /// an owner. Queries find such rooms by this key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) paused: Option<Handle>,
    pub(super) generation: i64,
    /// When the owner's credential expires.
    pub(super) expires_at: Option<Timestamp>,
    /// A loan outlives its ownership and its member's place in the room, or asking again would lend
    /// the key anew without its limits.
    pub(super) loans: BTreeMap<Handle, Loan>,
    /// Rises whenever what was allowed for the session must end.
    pub(super) session: i64,
    /// The research and checks that run. Queries find such rooms by this key being there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) jobs: Vec<Job>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Loan {
    pub terms: Terms,
    pub spent: Spent,
    /// The day on which the budget last ended the loan.
    pub exhausted_on: Option<Timestamp>,
    /// Only its member's word starts it again.
    pub released: bool,
}

impl Lending {
    pub fn owner(&self) -> Option<Owner> {
        let (handle, loan) = self.current()?;
        Some(Owner {
            handle: handle.clone(),
            generation: self.generation,
            terms: loan.terms.clone(),
            spent: loan.terms.tokens_per_day.map(|_| loan.spent),
        })
    }

    pub fn owner_handle(&self) -> Option<&Handle> {
        self.owner.as_ref()
    }

    /// The owner, or the member whose loan is paused.
    pub fn lender(&self) -> Option<&Handle> {
        self.owner.as_ref().or(self.paused.as_ref())
    }

    pub fn paused_loan(&self, now: Timestamp) -> Option<PausedLoan> {
        let (handle, loan) = self.loans.get_key_value(self.paused.as_ref()?)?;
        let resumes_at = loan.exhausted_on? + DAY_SECONDS;
        (!loan.has_ended(now)).then(|| PausedLoan { handle: handle.clone(), resumes_at })
    }

    /// Whose of the usable `keys` would pay for a request: the owner's, that of a paused loan whose
    /// next day has come, or the asker's own.
    pub fn next_lender<'a>(
        &self,
        asker: &Handle,
        keys: &'a BTreeMap<Handle, Key>,
        now: Timestamp,
    ) -> Option<(&'a Handle, &'a Key)> {
        let resumed = self.paused.as_ref().filter(|&lender| {
            let loan = self.loans.get(lender);
            loan.is_some_and(|loan| loan.obstacle(now).is_none() && loan.admits(lender, asker))
        });
        let lent = self.owner.as_ref().or(resumed).and_then(|lender| keys.get_key_value(lender));
        let lends_itself = |key: &Key| self.key_state(asker, key, now) == KeyState::Automatic;
        lent.or(keys.get_key_value(asker).filter(|(_, key)| lends_itself(key)))
    }

    /// How a member's usable key stands.
    pub fn key_state(&self, handle: &Handle, key: &Key, now: Timestamp) -> KeyState {
        let usual = if key.auto_lend { KeyState::Automatic } else { KeyState::Manual };
        self.loans.get(handle).and_then(|loan| loan.obstacle(now)).unwrap_or(usual)
    }

    /// What `handle` last set, without an end time that has passed.
    pub fn terms_of(&self, handle: &Handle, now: Timestamp) -> Terms {
        let terms = self.loans.get(handle).map(|loan| loan.terms.clone()).unwrap_or_default();
        Terms { until: terms.until.filter(|&until| until > now), ..terms }
    }

    /// When the ownership ends by itself.
    pub fn until(&self) -> Option<Timestamp> {
        let (_, loan) = self.current()?;
        loan.terms.until.into_iter().chain(self.expires_at).min()
    }

    /// The owner, if their terms leave `handle` out.
    pub fn excludes(&self, handle: &Handle) -> Option<&Handle> {
        let (owner, loan) = self.current()?;
        (!loan.admits(owner, handle)).then_some(owner)
    }

    pub(super) fn has_owner_of(&self, other: &Self) -> bool {
        (&self.owner, self.generation) == (&other.owner, other.generation)
    }

    pub(super) fn current(&self) -> Option<(&Handle, &Loan)> {
        self.loans.get_key_value(self.owner.as_ref()?)
    }
}

impl Loan {
    /// What keeps it from starting again by itself.
    fn obstacle(&self, now: Timestamp) -> Option<KeyState> {
        let is_exhausted = self.exhausted_on.is_some_and(|day| day >= day_of(now));
        if self.released {
            Some(KeyState::Released)
        } else if self.has_ended(now) {
            Some(KeyState::TermEnded)
        } else {
            (is_exhausted || self.overdrawn_by(1, now)).then_some(KeyState::BudgetSpent)
        }
    }

    fn has_ended(&self, now: Timestamp) -> bool {
        self.terms.until.is_some_and(|until| until <= now)
    }

    fn admits(&self, lender: &Handle, asker: &Handle) -> bool {
        lender == asker || self.terms.spenders.as_ref().is_none_or(|named| named.contains(asker))
    }

    pub fn overdrawn_by(&self, tokens: u64, now: Timestamp) -> bool {
        let total = self.spent_today(now).saturating_add(tokens);
        self.terms.tokens_per_day.is_some_and(|budget| total > budget)
    }

    pub fn spend(&mut self, tokens: u64, now: Timestamp) {
        // A server whose clock is behind must not reopen yesterday and so forget today.
        let day = day_of(now).max(self.spent.day);
        self.spent = Spent { day, tokens: self.spent_on(day).saturating_add(tokens) };
    }

    pub fn exhaust(&mut self, now: Timestamp) {
        self.exhausted_on = Some(day_of(now));
    }

    pub fn spent_today(&self, now: Timestamp) -> u64 {
        self.spent_on(day_of(now))
    }

    fn spent_on(&self, day: Timestamp) -> u64 {
        if self.spent.day >= day { self.spent.tokens } else { 0 }
    }
}

/// The first second of its UTC day.
pub fn day_of(time: Timestamp) -> Timestamp {
    time - time.rem_euclid(DAY_SECONDS)
}
