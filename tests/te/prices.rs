//! Prices by provider and model.

use genai_prices::{Calculator, PriceRequest, Usage, UsageKey};
use std::time::{Duration, UNIX_EPOCH};
use te::usage::{ModelId, Prices, Tokens};

fn calculated(provider: &str, model: &str, time_ms: i64, tokens: &Tokens) -> Option<f64> {
    let usage = Usage::from([
        (UsageKey::INPUT_TOKENS, tokens.prompt() as f64),
        (UsageKey::CACHE_READ_TOKENS, tokens.hit as f64),
        (UsageKey::CACHE_WRITE_TOKENS, tokens.write as f64),
        (UsageKey::OUTPUT_TOKENS, tokens.output as f64),
    ]);
    let request = PriceRequest::new(model, &usage)
        .with_provider_id(provider)
        .with_timestamp(UNIX_EPOCH + Duration::from_millis(time_ms as u64));
    Some(genai_prices::calculate(&request).ok()?.total_price)
}

#[test]
fn every_price_from_the_data_set_agrees_with_its_own_calculator() {
    const JANUARY_2026_MS: i64 = 1_767_225_600_000;
    const YEAR_MS: i64 = 365 * 86_400_000;
    let prices = Prices::built_in();
    let mut random = fastrand::Rng::with_seed(5);
    let mut compared = 0;
    let providers = Calculator::bundled().providers();
    for provider in providers.filter(|provider| provider.id() != "deepseek") {
        let ids = provider.models().map(|model| model.id());
        let snapshots = |id: &str| [id.to_owned(), format!("{id}-20260301")];
        for name in ids.filter(|id| !id.contains("tts")).flat_map(snapshots) {
            let model = ModelId::new(provider.id(), &name);
            let time_ms = JANUARY_2026_MS + random.i64(0..YEAR_MS);
            let tokens = Tokens {
                miss: random.u64(..50_000),
                hit: random.u64(..600_000),
                write: random.u64(..50_000),
                output: random.u64(..9000),
            };
            let Some(price) = prices.at(&model, time_ms, tokens.prompt()) else {
                continue;
            };
            let expected = calculated(provider.id(), &name, time_ms, &tokens);
            let found = price.cost(&tokens).usd;
            let agrees = expected.is_some_and(|expected| (found - expected).abs() < 1e-9);
            assert!(agrees, "{model}: {found}, not {expected:?}");
            compared += 1;
        }
    }
    assert!(compared > 2000, "{compared}");
}
