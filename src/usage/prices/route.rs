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
    Free,
    /// The data set's providers to look in, in order. It may know none of them.
    Listed(Vec<&'a str>),
}

impl<'a> Route<'a> {
    /// `provider` is in lower case.
    pub fn of(provider: &'a str) -> Self {
        let words = provider.split(|c: char| !c.is_alphabetic());
        let name: String = words.filter(|word| !OWN_WORDS.contains(word)).collect();
        let is_own_server =
            ["local", "mlx"].contains(&provider) || OWN_SERVERS.contains(&name.as_str());
        let is_subscription = SUBSCRIPTIONS.contains(&provider) || provider.contains("-token-plan");
        if is_own_server || is_subscription {
            return Self::Free;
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

#[cfg(test)]
mod tests {
    use super::Route;

    #[test]
    fn only_a_providers_exact_name_gives_its_price_list() {
        for (provider, route) in [
            ("deepseek-account", Route::DeepSeek),
            ("my-llama.cpp", Route::Free),
            ("lm-studio", Route::Free),
            ("vllm_local2", Route::Free),
            ("ollama-cloud", Route::Listed(vec!["ollama-cloud"])),
            ("qwen-token-plan-cn", Route::Free),
            ("openai-codex", Route::Free),
            ("xai", Route::Listed(vec!["x-ai"])),
            ("local-proxy", Route::Listed(vec!["local-proxy"])),
            ("openai-proxy", Route::Listed(vec!["openai-proxy"])),
            ("deepseek-cheap", Route::Listed(vec!["deepseek-cheap"])),
        ] {
            assert_eq!(Route::of(provider), route, "{provider}");
        }
    }
}
