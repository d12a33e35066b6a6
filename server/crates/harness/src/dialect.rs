//! Which protocol a request goes in, and which of its optional parts this endpoint takes.
//!
//! An optional part is sent until it is refused. A refusal costs no tokens, and once the request
//! has worked without the part, that is a lesson which later turns start from.

use planroom_base::secret::Secret;
use planroom_protocol::{Effort, ProviderKind};
use reqwest::Method;
use sha2::{Digest, Sha256};

use super::{
    Calling, Endpoint, Habits,
    answer::{Answer, Reader},
    anthropic::{self, RequestStyle},
    conversation::Conversation,
    family,
    fault::{Fault, Kind},
    http, openai, responses,
};

/// Low, for edits that quote the plan exactly. At 0, a model that reasons tends to repeat itself.
const TEMPERATURE: f64 = 0.3;
const CACHE_KEY_BYTES: usize = 16;

pub struct Dialect {
    /// Its habits include what this run has tried.
    pub endpoint: Endpoint,
    /// What was changed since the last request that worked.
    lesson: Habits,
    asks_for_counts: bool,
    limits_length: bool,
    style: RequestStyle,
}

/// The optional parts of one request.
pub struct Parts {
    pub temperature: Option<f64>,
    pub counts: bool,
    /// A limit on the length of a constrained reply.
    pub length: bool,
    pub summary: bool,
    pub sealed_reasoning: bool,
    /// A `reasoning_content` on every message of the model.
    pub all_reasoning: bool,
    /// Routes the requests of one room to one cache.
    pub cache_key: Option<String>,
    pub cache_marks: bool,
}

impl Dialect {
    pub fn new(endpoint: Endpoint) -> Self {
        let style = RequestStyle::new(endpoint.effort);
        let lesson = Habits::default();
        Self { endpoint, lesson, asks_for_counts: true, limits_length: true, style }
    }

    pub async fn ask(
        &self,
        conversation: &Conversation,
        key: Option<&Secret>,
    ) -> Result<Answer, Fault> {
        let (endpoint, parts) = (&self.endpoint, &self.parts(conversation));
        let (route, body, reader) = match self.protocol() {
            ProviderKind::Anthropic => {
                let mut body = anthropic::body(&endpoint.model, conversation, parts);
                self.style.write(&mut body, parts);
                ("messages", body, Box::new(anthropic::Events::default()) as Box<dyn Reader>)
            }
            ProviderKind::Responses => {
                let body = responses::body(endpoint, conversation, parts);
                ("responses", body, Box::new(responses::Events::default()) as Box<dyn Reader>)
            }
            _ => {
                let body = openai::body(endpoint, conversation, parts);
                ("chat/completions", body, Box::new(openai::Chunks::default()) as Box<dyn Reader>)
            }
        };
        let address = format!("{}/{route}", endpoint.base_url.trim_end_matches('/'));
        let request = http::request(Method::POST, &address, endpoint.access(key))?.json(&body);
        // The tree takes several times its text, and the model may be minutes in answering.
        drop(body);
        Answer::to(request, reader).await
    }

    /// What made the latest request work, if anything had to change.
    pub fn take_lesson(&mut self) -> Option<Habits> {
        Some(std::mem::take(&mut self.lesson)).filter(|lesson| *lesson != Habits::default())
    }

    /// Changes what a refusal of this kind was about. False when nothing is left to try.
    pub fn adapt(&mut self, refusal: Kind, conversation: &mut Conversation) -> bool {
        let (sent, protocol) = (self.parts(conversation), self.protocol());
        let is_chat = protocol == ProviderKind::Openai;
        let has_moved = self.endpoint.habits.needs_responses;
        let has_effort = self.endpoint.effort.is_some();
        match refusal {
            Kind::CountsRefused if sent.counts => self.asks_for_counts = false,
            Kind::TemperatureRefused if sent.temperature.is_some() => {
                self.learn(|it| it.takes_temperature = Some(false));
            }
            Kind::SummaryRefused if sent.summary => self.learn(|it| it.takes_summary = Some(false)),
            // Without an effort, only asking for the reasoning can have been refused.
            Kind::EffortRefused if sent.summary && !has_effort => {
                self.learn(|it| it.takes_summary = Some(false));
            }
            Kind::SealingRefused if sent.sealed_reasoning => {
                self.learn(|it| it.takes_sealed_reasoning = Some(false));
            }
            Kind::CacheKeyRefused if sent.cache_key.is_some() => {
                self.learn(|it| it.takes_cache_key = Some(false));
            }
            Kind::CacheMarksRefused if sent.cache_marks => {
                self.learn(|it| it.takes_cache_marks = Some(false));
            }
            Kind::ReasoningMissing if is_chat && !sent.all_reasoning => {
                self.learn(|it| it.needs_reasoning = Some(true));
            }
            Kind::EffortBarsTools | Kind::ResponsesOnly if is_chat && has_moved.is_none() => {
                self.learn(|it| it.needs_responses = Some(true));
            }
            // A gateway may pass on the advice to use that API, and not have it.
            Kind::UnknownModel if self.lesson.needs_responses == Some(true) => {
                self.lesson.needs_responses = None;
                self.endpoint.habits.needs_responses = Some(false);
            }
            // Such a model reasons unless told not to. A room's own choice is not overruled.
            Kind::EffortBarsTools if !has_effort => self.endpoint.effort = Some(Effort::None),
            _ if protocol == ProviderKind::Anthropic => {
                return self.style.adapt(refusal, conversation);
            }
            Kind::LengthRefused if sent.length => self.limits_length = false,
            Kind::EchoRefused => return forget_reasoning(conversation),
            _ => return false,
        }
        true
    }

    fn learn(&mut self, change: impl Fn(&mut Habits)) {
        change(&mut self.endpoint.habits);
        change(&mut self.lesson);
    }

    fn protocol(&self) -> ProviderKind {
        self.endpoint.habits.protocol(self.endpoint.kind)
    }

    fn parts(&self, conversation: &Conversation) -> Parts {
        let Endpoint { model, habits, effort, .. } = &self.endpoint;
        let takes = |habit: Option<bool>| habit != Some(false);
        let protocol = self.protocol();
        let (is_chat, is_responses) =
            (protocol == ProviderKind::Openai, protocol == ProviderKind::Responses);
        let is_constrained = matches!(conversation.calling, Calling::Constrained(_));
        // The Messages API takes no temperature beside thinking.
        let thinks = protocol == ProviderKind::Anthropic && *effort > Some(Effort::None);
        let is_tuned = takes(habits.takes_temperature) && !thinks && !family::sets_itself(model);
        let is_keyed = is_responses || (is_chat && family::is_openai(model));
        let may_show = !is_chat && !is_constrained && *effort != Some(Effort::None);
        Parts {
            temperature: is_tuned.then_some(if is_constrained { 0.0 } else { TEMPERATURE }),
            counts: is_chat && self.asks_for_counts,
            length: self.limits_length && conversation.reply_schema.is_some(),
            summary: may_show && takes(habits.takes_summary),
            sealed_reasoning: is_responses && takes(habits.takes_sealed_reasoning),
            all_reasoning: habits.needs_reasoning == Some(true),
            cache_key: (is_keyed && takes(habits.takes_cache_key))
                .then(|| hex::encode(&Sha256::digest(&conversation.system)[..CACHE_KEY_BYTES])),
            cache_marks: (!is_chat || family::is_claude(model)) && takes(habits.takes_cache_marks),
        }
    }
}

/// Whether any reasoning was to go back.
fn forget_reasoning(conversation: &mut Conversation) -> bool {
    let mut forgot = false;
    for (_, echo) in &mut conversation.messages {
        let before = echo.message.len() + echo.blocks.len();
        echo.message.clear();
        echo.blocks.retain(|block| block["type"] != "reasoning");
        forgot |= echo.blocks.len() < before;
    }
    forgot
}
