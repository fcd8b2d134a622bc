//! Whose price list holds for each of DSH's providers.

/// The data set's names for those that make models, as opposed to selling others'.
pub const MAKERS: &[&str] = &[
    "anthropic",
    "openai",
    "google",
    "x-ai",
    "moonshotai",
    "zai",
    "zhipuai",
    "minimax",
    "mistral",
    "meta",
    "cohere",
    "deepseek",
];

/// Servers that people run themselves. Any other word in the name, as in `ollama-cloud`, may mean a paid host.
const OWN_SERVERS: &[&str] = &[
    "ollama",
    "lmstudio",
    "llamacpp",
    "llamafile",
    "llamaserver",
    "vllm",
    "sglang",
    "koboldcpp",
    "localai",
];

const OWN_WORDS: &[&str] = &["my", "own", "home", "local", "localhost", "lan"];

const SUBSCRIPTIONS: &[&str] = &[
    "google-ai-ultra",
    "kimi-coding",
    "openai-codex",
    "opencode-go",
    "zai-coding-cn",
];

#[derive(Debug, PartialEq)]
pub enum Route<'a> {
    DeepSeek,
    OwnMachine,
    /// A subscription, which bills no request.
    Plan,
    /// The data set's providers to look in, in order. It may know none of them.
    Listed(Vec<&'a str>),
}

impl<'a> Route<'a> {
    /// Both are in lower case.
    pub fn of(provider: &'a str, model: &str) -> Self {
        let words = provider.split(|c: char| !c.is_alphabetic());
        let name: String = words.filter(|word| !OWN_WORDS.contains(word)).collect();
        let is_own_server =
            ["local", "mlx"].contains(&provider) || OWN_SERVERS.contains(&name.as_str());
        if is_own_server {
            // Ollama passes these on to its own subscription service.
            let is_hosted = model.ends_with(":cloud") || model.ends_with("-cloud");
            return if is_hosted {
                Self::Plan
            } else {
                Self::OwnMachine
            };
        }
        if SUBSCRIPTIONS.contains(&provider) || provider.contains("-token-plan") {
            return Self::Plan;
        }
        Self::Listed(match provider {
            "deepseek" | "deepseek-official" | "deepseek-account" => return Self::DeepSeek,
            "amazon-bedrock" => vec!["aws"],
            "azure" | "azure-openai-responses" => {
                vec!["azure", "openai", "anthropic", "x-ai", "moonshotai"]
            }
            "cloudflare-workers-ai" => vec!["cloudflare"],
            "google" | "google-vertex" => vec!["google", "anthropic"],
            "xai" => vec!["x-ai"],
            _ => vec![provider],
        })
    }
}

/// OpenRouter's mark for a model that it bills nothing for. They come and go faster than any list.
pub fn is_given_away(provider: &str, model: &str) -> bool {
    provider.eq_ignore_ascii_case("openrouter") && model.ends_with(":free")
}

#[cfg(test)]
mod tests {
    use super::Route;

    #[test]
    fn only_a_providers_exact_name_gives_its_price_list() {
        for (provider, route) in [
            ("deepseek-account", Route::DeepSeek),
            ("my-llama.cpp", Route::OwnMachine),
            ("lm-studio", Route::OwnMachine),
            ("vllm_local2", Route::OwnMachine),
            ("ollama-cloud", Route::Listed(vec!["ollama-cloud"])),
            ("qwen-token-plan-cn", Route::Plan),
            ("openai-codex", Route::Plan),
            ("xai", Route::Listed(vec!["x-ai"])),
            ("local-proxy", Route::Listed(vec!["local-proxy"])),
            ("openai-proxy", Route::Listed(vec!["openai-proxy"])),
            ("deepseek-cheap", Route::Listed(vec!["deepseek-cheap"])),
        ] {
            assert_eq!(Route::of(provider, "m"), route, "{provider}");
        }
        for model in ["deepseek-v4-pro:cloud", "gpt-oss:120b-cloud"] {
            assert_eq!(Route::of("ollama", model), Route::Plan);
        }
    }
}
