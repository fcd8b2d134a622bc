//! Prices by provider and model.

use crate::support::World;
use crate::support::world::write;
use crate::usage::{assert_close, at};
use genai_prices::{Calculator, PriceRequest, Usage, UsageKey};
use std::time::{Duration, UNIX_EPOCH};
use te::money::usage::{ModelId, Prices, Tokens};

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

#[test]
fn no_price_is_used_that_cannot_be_right() {
    let (prices, now) = (Prices::built_in(), at("2026-12-08T12:00"));
    let rates = |price: Option<te::money::usage::Price>| {
        Some(price?.off_peak().rates(te::config::Currency::Usd))
    };
    let mut left_out = Vec::new();
    for provider in Calculator::bundled().providers() {
        for name in provider.models().map(|model| model.id()) {
            let model = ModelId::new(provider.id(), name);
            let Some(own) = rates(prices.at(&model, now, 0)) else {
                left_out.push(model.to_string());
                continue;
            };
            let makers = rates(prices.worth(&ModelId::new("gateway", name), now, 0));
            let least = makers.unwrap_or_default().output / 6.0;
            let is_believable = own.output >= own.miss.max(least) && own.hit <= own.miss;
            assert!(own.output == 0.0 || is_believable, "{model}: {own:?}");
        }
    }
    for name in [
        "deepseek/deepseek-v4.1-flash",
        "z-ai/glm-5.3",
        "~deepseek/deepseek-flash-latest",
    ] {
        assert!(left_out.contains(&format!("openrouter/{name}")), "{name}");
    }
}

#[test]
fn each_request_of_a_quarter_hour_has_its_own_tier() {
    let world = World::new();
    let log = world.log_at(at("2026-12-08T12:00"));
    let mut log = log
        .asking("google", "gemini-2.5-pro")
        .billing([100_000, 0, 0])
        .turn(&[]);
    let source = serde_json::json!({ "provider": log.provider, "model": log.model });
    let usage = serde_json::json!({ "inputTokens": 300_000 });
    log.add(
        "assistant/message",
        serde_json::json!({ "message": { "source": source }, "usage": usage }),
    );
    world.fold([&log]);
    assert_close(world.total("cost_usd"), 0.1 * 1.25 + 0.3 * 2.5);
    assert!(world.ok(&["prices"]).contains("over 200.0k tokens"));
}

#[test]
fn a_prompt_that_waited_for_the_end_of_a_peak_is_billed_off_peak() {
    let world = World::new();
    let rates = r#""usd": {"hit": 0, "miss": 1, "output": 0}"#;
    let table = format!(
        r#"{{"models": {{"deepseek-flash": [
            {{{rates}, "peak": {{"times": 2, "utc_hours": [[0, 24]]}}}},
            {{{rates}, "from": "2026-12-08T12:00:05Z"}}]}}}}"#
    );
    write(&world.state.join("prices.json"), table);
    let log = world.log_at(at("2026-12-08T12:00"));
    let mut log = log.billing([1_000_000, 0, 0]).turn(&[]);
    log.time += 5000;
    world.fold([&log.turn(&[])]);
    assert_close(world.total("cost_usd"), 2.0 + 1.0);
}

#[test]
fn a_price_is_shown_with_its_source_and_can_be_set_and_taken_back() {
    let world = World::new();
    let log = world
        .log_at(at("2026-12-08T12:00"))
        .billing([1_000_000, 0, 0]);
    world.fold([&log.asking("gw", "deepseek-flash").turn(&[])]);
    let run = |line: &str| world.ok(&Vec::from_iter(line.split(' ')));
    let refused = |line: &str| world.fails(&Vec::from_iter(line.split(' ')));
    let source = || world.json(&["prices"])["models"][0]["source"].clone();
    assert!(source().is_null());
    assert!(run("prices").contains("te prices set gw/deepseek-flash --input"));

    let file = world.state.join("prices.json");
    write(&file, "{\n  // Mine.\n  \"Models\": {}\n}");
    for (line, usd, from) in [
        (
            "gw/deepseek-flash --input 2 --cached 0 --output 0",
            2.0,
            "user",
        ),
        (
            "GW/deepseek-flash --input 3 --cached 0 --output 0 --from 2099-01",
            2.0,
            "user",
        ),
        (
            "gw/deepseek-flash --input 6.8 --cached 0 --output 0 --currency cny",
            1.0,
            "user",
        ),
        ("gw/deepseek-flash --like openai/gpt-5", 1.25, "data_set"),
        ("gw/deepseek-flash --free", 0.0, "user"),
    ] {
        run(&format!("prices set {line}"));
        assert_close(world.total("cost_usd"), usd);
        assert_eq!(source(), from, "{line}");
    }

    let before = std::fs::read_to_string(&file).unwrap();
    assert!(refused("prices set x --like nothing").contains("has no price"));
    assert!(refused("prices set x --input 1,500 --cached 0 --output 0").contains("thousands"));
    assert!(refused("prices unset x").contains("no price under x"));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), before);
    assert!(before.contains("// Mine."));
    run("prices unset gw/deepseek-flash");
    assert_eq!(world.total("unpriced_requests"), 1.0);
}

#[test]
fn spending_long_after_the_built_in_prices_says_that_they_are_old() {
    for (time, is_old) in [("2026-12-20T12:00", false), ("2027-06-01T12:00", true)] {
        let world = World::new();
        world.fold([&world.log_at(at(time)).turn(&[])]);
        assert_eq!(world.ok(&["usage"]).contains("may have changed"), is_old);
    }
}
