//! Indexes the prices of the `genai-prices` crate, so that a hook parses one model's and not all of them.

use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const DATA_SET: &str = "genai-prices";
/// As in Cargo.toml.
const VERSION: &str = "0.2.1";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let data = fs::read(source_folder(&out).join("data/prices.json")).expect("it has its data");
    let providers: Vec<Value> = serde_json::from_slice(&data).expect("its data is JSON");

    let mut tier_starts = BTreeSet::new();
    let mut models = String::new();
    let mut entries = String::new();
    for provider in &providers {
        let mut lines = String::new();
        for model in list(&provider["models"]) {
            let rule = rule(&model["match"]);
            let line = json!({ "rule": rule, "periods": periods(model, &mut tier_starts) });
            for needle in needles(&rule) {
                writeln!(lines, "{:08}{needle}", models.len()).unwrap();
            }
            writeln!(models, "{line}").unwrap();
        }
        writeln!(entries, "({:?}, {lines:?}),", text(&provider["id"])).unwrap();
    }
    let tier_starts = Vec::from_iter(tier_starts);
    let code = format!(
        "pub const DATA_SET: &str = \"{DATA_SET} {VERSION}\";\n\
         pub const TIER_STARTS: &[u64] = &{tier_starts:?};\n\
         static PROVIDERS: &[(&str, &str)] = &[{entries}];\n\
         static MODELS: &str = {models:?};\n"
    );
    fs::write(out.join("data_set.rs"), code).expect("OUT_DIR is writable");
}

/// The crate does not give out its table, so cargo is asked where it is. Asking about a manifest with that one
/// dependency needs nothing that this build has not already fetched.
fn source_folder(out: &Path) -> PathBuf {
    let manifest = out.join("Cargo.toml");
    let content = format!(
        "[package]\nname = \"locate\"\nedition = \"2024\"\n[lib]\npath = \"data_set.rs\"\n[workspace]\n\
         [dependencies]\n{DATA_SET} = \"={VERSION}\"\n"
    );
    fs::write(&manifest, content).expect("OUT_DIR is writable");
    let host = env::var("HOST").expect("cargo sets HOST");
    let answer = Command::new(env::var_os("CARGO").expect("cargo sets CARGO"))
        .args(["metadata", "--offline", "--format-version=1"])
        .args(["--filter-platform", &host, "--manifest-path"])
        .arg(&manifest)
        .output()
        .expect("cargo runs");
    let complaint = String::from_utf8_lossy(&answer.stderr);
    assert!(answer.status.success(), "{complaint}");
    let metadata: Value = serde_json::from_slice(&answer.stdout).expect("cargo prints JSON");
    let packages = list(&metadata["packages"]);
    let package = packages.iter().find(|package| package["name"] == DATA_SET);
    Path::new(text(&package.expect("it is listed")["manifest_path"])).with_file_name("")
}

/// The same rule in lower case. A look-ahead is left out: `regex` has none, and they only exclude speech models.
fn rule(source: &Value) -> Value {
    let (kind, operand) = only_field(source);
    let looks_ahead = |part: &Value| part["regex"].as_str().is_some_and(|r| r.contains("(?!"));
    let operand = match kind {
        "and" | "or" => list(operand)
            .iter()
            .filter(|part| !looks_ahead(part))
            .map(rule)
            .collect(),
        "regex" => operand.clone(),
        _ => text(operand).to_lowercase().into(),
    };
    json!({ kind: operand })
}

/// A name that matches the rule contains one of these.
fn needles(rule: &Value) -> Vec<String> {
    match only_field(rule) {
        ("or", parts) => list(parts).iter().flat_map(needles).collect(),
        ("and", parts) => needles(&parts[0]),
        ("regex", pattern) => {
            let pattern = text(pattern).trim_start_matches('^').replace("\\.", ".");
            assert!(!pattern.contains(['|', '?', '*']), "{pattern}");
            let literal = pattern.split(['\\', '[', '(', '{', '+', '$']).next();
            vec![literal.unwrap_or_default().to_owned()]
        }
        (_, literal) => vec![text(literal).to_owned()],
    }
}

/// None for a model whose bill does not follow from its date and tokens alone.
fn periods(model: &Value, tier_starts: &mut BTreeSet<u64>) -> Vec<Value> {
    let undated = [json!({ "prices": model["prices"] })];
    let dated = model["prices"]
        .as_array()
        .map_or(&undated[..], Vec::as_slice);
    let mut periods = Vec::new();
    for period in dated {
        let prices = &period["prices"];
        let is_free = prices == &json!({}) && text(&model["id"]).contains("free");
        let is_by_token = prices.get("input_mtok").is_some() && prices["requests_kcount"].is_null();
        let is_by_hour = period["constraint"].get("start_time").is_some();
        if is_by_hour || !(is_free || is_by_token) {
            return Vec::new();
        }
        let rates = prices.as_object().expect("prices are an object").values();
        let tiers = rates.filter_map(|rate| rate["tiers"].as_array()).flatten();
        let starts = tiers.map(|tier| tier["start"].as_u64().expect("a count of tokens"));
        let starts: BTreeSet<u64> = starts.collect();
        let tiers: Vec<Value> = starts
            .iter()
            .map(|start| json!({ "above": start, "usd": rates_at(prices, start + 1) }))
            .collect();
        periods.push(json!({
            "from": period["constraint"]["start_date"],
            "usd": rates_at(prices, 0),
            "tiers": tiers,
        }));
        tier_starts.extend(starts);
    }
    periods
}

fn rates_at(prices: &Value, prompt_tokens: u64) -> Value {
    let rate = |key: &str| {
        let rate = prices.get(key)?;
        let Some(tiers) = rate["tiers"].as_array() else {
            return rate.as_f64();
        };
        let is_reached = |tier: &&Value| Some(prompt_tokens) > tier["start"].as_u64();
        let tier = tiers.iter().rfind(is_reached);
        tier.map_or(&rate["base"], |tier| &tier["price"]).as_f64()
    };
    let miss = rate("input_mtok").unwrap_or(0.0);
    json!({
        "miss": miss,
        "hit": rate("cache_read_mtok").unwrap_or(miss),
        "write": rate("cache_write_mtok").unwrap_or(miss),
        "output": rate("output_mtok").unwrap_or(0.0),
    })
}

fn only_field(rule: &Value) -> (&str, &Value) {
    let field = rule.as_object().and_then(|fields| fields.iter().next());
    let (kind, operand) = field.expect("a rule has one field");
    (kind, operand)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().expect("a list")
}

fn text(value: &Value) -> &str {
    value.as_str().expect("a string")
}
