use super::{PriceOrigin, Prices};
use crate::money::usage::{ModelId, Tokens};
use serde_json::{Value, json};

const QUIET: &str = "2026-12-08T12:00:00";

fn at(time: &str) -> i64 {
    let time = chrono::DateTime::parse_from_rfc3339(&format!("{time}Z"));
    time.unwrap().timestamp_millis()
}

fn with(table: Value) -> Prices {
    let extended = Prices::built_in().extended(table.as_object().unwrap());
    extended.unwrap()
}

fn miss(rate: f64) -> Value {
    json!({ "usd": { "hit": 0, "miss": rate, "output": 0 } })
}

fn per_million(price: super::Price) -> f64 {
    let million = Tokens {
        miss: 1_000_000,
        ..Tokens::default()
    };
    (price.cost(&million).usd * 1e6).round() / 1e6
}

#[test]
fn deepseek_is_off_peak_on_holidays_and_since_23_august_on_weekends() {
    let flash = ModelId::new("deepseek-official", "deepseek-flash");
    for (day, usd) in [
        ("08-22", 0.44),
        ("08-23", 0.22),
        ("08-24", 0.44),
        ("09-25", 0.15),
        ("10-05", 0.15),
        ("10-08", 0.3),
    ] {
        let price = Prices::built_in().at(&flash, at(&format!("2026-{day}T02:00:00")), 0);
        assert_eq!(price.map(per_million), Some(usd), "{day}");
    }
}

#[test]
fn a_route_has_its_own_price_or_none_and_then_its_makers() {
    let prices = Prices::built_in();
    for (provider, name, own, nearest) in [
        ("", "deepseek-v4-flash", Some(0.15), Some(0.15)),
        ("", "claude-sonnet-4-5", None, Some(3.0)),
        ("deepseek", "deepseek-v4-pro-0813", Some(0.66), Some(0.66)),
        ("Ollama", "deepseek-v4-flash", Some(0.0), Some(0.0)),
        ("anthropic", "claude-sonnet-4-5", Some(3.0), Some(3.0)),
        ("openai", "gpt-5-20250807", Some(1.25), Some(1.25)),
        ("reseller", "deepseek-ai/DeepSeek-V4-Pro", None, Some(0.66)),
        ("openai-proxy", "gpt-5", None, Some(1.25)),
        ("gateway", "gemma-3", None, None),
        ("gateway", "house-7b", None, None),
    ] {
        let model = ModelId::new(provider, name);
        let found = prices.nearest(&model, at(QUIET), 0);
        assert_eq!(prices.at(&model, at(QUIET), 0).map(per_million), own);
        assert_eq!(found.map(per_million), nearest, "{model}");
        assert!(found.is_none_or(|price| price.is_makers == own.is_none()));
    }
}

#[test]
fn the_users_table_names_a_model_with_its_provider_or_without() {
    let later = json!([{ "from": "2099-01-01", "usd": { "hit": 1, "miss": 1, "output": 1 } }]);
    let prices = with(json!({
        "aliases": { "proxy/flash": "deepseek-flash", "gw/big": "openai/gpt-5" },
        "models": {
            "gw/deepseek-flash": miss(2.0),
            "org/house": miss(3.0),
            "plan/*": miss(0.0),
            "deepseek-v4-pro": miss(4.0),
            "deepseek-v4-flash": later,
        },
    }));
    for (provider, name, usd, source) in [
        ("gw", "deepseek-flash", 2.0, PriceOrigin::User),
        (
            "deepseek-official",
            "deepseek-flash",
            0.15,
            PriceOrigin::BuiltIn,
        ),
        ("deepseek", "deepseek-v4-flash", 0.15, PriceOrigin::BuiltIn),
        ("gw", "org/house", 3.0, PriceOrigin::User),
        ("org", "house", 3.0, PriceOrigin::User),
        ("plan", "anything", 0.0, PriceOrigin::User),
        ("gw", "deepseek-v4-pro", 4.0, PriceOrigin::User),
        ("gw", "proxy/flash", 0.15, PriceOrigin::BuiltIn),
        ("gw", "big", 1.25, PriceOrigin::DataSet),
    ] {
        let model = ModelId::new(provider, name);
        let price = prices.at(&model, at(QUIET), 0).unwrap();
        assert_eq!((per_million(price), price.source), (usd, source), "{model}");
    }
    assert_ne!(prices.basis(), Prices::built_in().basis());
}

#[test]
fn a_peak_ends_and_begins_on_the_second() {
    let flash = ModelId::new("deepseek-official", "deepseek-flash");
    let prices = Prices::built_in();
    for (time, ends, next) in [
        ("12-08T02:00", Some("12-08T04:00"), "12-08T06:00"),
        ("12-08T04:00", None, "12-08T06:00"),
        ("12-11T09:59", Some("12-11T10:00"), "12-14T01:00"),
        ("09-30T12:00", None, "10-08T01:00"),
    ] {
        let at = |time: &str| at(&format!("2026-{time}:00"));
        assert_eq!(prices.peak_ends(&flash, at(time)), ends.map(at), "{time}");
        assert_eq!(prices.next_peak(&flash, at(time)), Some(at(next)), "{time}");
    }

    let usd = &miss(1.0)["usd"];
    let prices = with(json!({ "models": { "deepseek-flash": [
        { "usd": usd, "peak": { "times": 2, "utc_hours": [[0, 24]] } },
        { "usd": usd, "from": "2026-12-08T12:00:07Z" },
    ] } }));
    assert_eq!(prices.peak_ends(&flash, at(QUIET)), Some(at(QUIET) + 7000));
    assert_eq!(prices.next_peak(&flash, at(QUIET)), None);
}
