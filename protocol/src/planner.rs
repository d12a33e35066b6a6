//! How a room sets up its Planner: the model, the effort and the instructions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{ContextFill, Effort, ModelInfo, Payer, Refusal, limits};

/// A room's model and effort. What is unset is left to the provider.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ModelChoice {
    pub model: Option<String>,
    pub effort: Option<Effort>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct PlannerSettings {
    pub choice: ModelChoice,
    pub instructions: String,
    /// As of the model's latest answer in this room.
    pub context: Option<ContextFill>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Instructions {
    /// Empty removes them.
    #[schemars(length(max = limits::INSTRUCTION_CHARS))]
    pub text: String,
}

/// What a room's provider lists now, to the key that the caller's next request would run on.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RoomModels {
    pub models: Vec<ModelInfo>,
    pub payer: Payer,
    /// What the caller may choose on that key. Unset: anything.
    pub allowance: Option<Allowance>,
}

/// What others may choose on someone's key. The provider's own model and effort are always allowed.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Allowance {
    /// Unset: any model.
    #[schemars(length(max = limits::ALLOWED_MODELS))]
    pub models: Option<Vec<String>>,
    /// Unset: any effort.
    pub max_effort: Option<Effort>,
}

impl Allowance {
    /// Allows nothing that costs more than choosing nothing.
    pub const NOTHING: Self = Self { models: Some(Vec::new()), max_effort: Some(Effort::None) };

    pub fn admits(&self, choice: &ModelChoice, providers_model: &str) -> bool {
        let is_named = |model: &String| self.models.as_ref().is_none_or(|all| all.contains(model));
        choice.model.as_ref().is_none_or(|model| model == providers_model || is_named(model))
            && self.max_effort.is_none_or(|most| choice.effort <= Some(most))
    }

    pub fn check_size(&self) -> Result<(), Refusal> {
        let models = self.models.as_deref().unwrap_or_default();
        let (count, bytes) = (limits::ALLOWED_MODELS, limits::MODEL_NAME_BYTES);
        if models.len() > count || models.iter().any(|model| model.len() > bytes) {
            let message = format!("At most {count} models can be named, in {bytes} bytes each.");
            return Err(Refusal::too_large(message));
        }
        Ok(())
    }
}
