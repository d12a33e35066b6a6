// Well-known endpoints.

import type { Provider, ProviderKind } from "../../protocol/generated";

export type Preset = {
  name: string;
  label: string;
  /** Unset: OpenAI's chat completions. */
  kind?: ProviderKind;
  baseUrl: string;
  needsKey: boolean;
  /** It says a model's context size only once that is loaded, so the server asks it later. */
  sizesLate?: boolean;
  hint: string;
};

export const OTHER: Preset = {
  name: "custom",
  label: "Other",
  baseUrl: "",
  needsKey: false,
  hint: "Any compatible endpoint, such as vLLM, LM Studio or a gateway.",
};

export const PRESETS: readonly [Preset, ...Preset[]] = [
  {
    name: "openai",
    label: "OpenAI",
    kind: "responses",
    baseUrl: "https://api.openai.com/v1",
    needsKey: true,
    hint: "Make a key at platform.openai.com/api-keys.",
  },
  {
    name: "anthropic",
    label: "Anthropic",
    kind: "anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    needsKey: true,
    hint: "Make a key in the Claude Console, at platform.claude.com.",
  },
  {
    name: "openrouter",
    label: "OpenRouter",
    baseUrl: "https://openrouter.ai/api/v1",
    needsKey: true,
    hint: "Make a key at openrouter.ai/keys.",
  },
  {
    name: "ollama",
    label: "Ollama",
    baseUrl: "http://127.0.0.1:11434/v1",
    needsKey: false,
    sizesLate: true,
    hint: "As seen from Planroom’s server. Pull a model that supports tools first.",
  },
  {
    name: "llama.cpp",
    label: "llama.cpp",
    baseUrl: "http://127.0.0.1:8080/v1",
    needsKey: false,
    hint: "As seen from Planroom’s server. Start llama-server with --jinja for tool calls.",
  },
  OTHER,
];

/** The host and port of an address, or the text itself while it is not one yet. */
function hostOf(address: string): string {
  try {
    return new URL(address).host || address;
  } catch {
    return address;
  }
}

/** Stands for the model of `--local-model`, and is no real host. */
const LOCAL_MODEL_HOST = "local-model.planroom.internal";

/** Such as "gpt-5 at api.openai.com". */
export function describeModel({ model, agent, baseUrl }: Provider): string {
  if (hostOf(baseUrl) === LOCAL_MODEL_HOST) return `${model} on Planroom’s own machine`;
  return agent ? `The agent ${agent}, model ${model}` : `${model} at ${hostOf(baseUrl)}`;
}

/** What a member's key for it is called. */
export function keyLabel({ kind }: Provider): string {
  return kind === "copilot" ? "GitHub token or API key" : "API key";
}

/** The only place to which a key for it is sent. */
export function recipientOf({ agent, baseUrl }: Provider): string {
  return agent ? `the agent ${agent}` : baseUrl;
}

export function presetFor(baseUrl: string): Preset {
  return PRESETS.find((preset) => hostOf(preset.baseUrl) === hostOf(baseUrl)) ?? OTHER;
}
