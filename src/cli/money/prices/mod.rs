//! `te prices`

mod set;

use super::document::{self, Block, Table};
use super::figures::old_prices_note;
use super::scope;
use crate::cli::context::Context;
use crate::cli::output::quoted;
use crate::config::Currency;
use crate::money::usage::prices::{CHECKED_ON, DATA_SET, PriceOrigin, Rates};
use crate::money::usage::{ModelId, Price, short_count};
use crate::report::Scope;
use crate::say;
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// What a new DSH offers.
const USUAL_MODELS: [&str; 2] = ["deepseek-flash", "deepseek-v4-pro"];

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// PROVIDER/MODEL [default: each that was used]
    model: Option<String>,
    /// usd or cny [default: the currency setting]
    #[arg(long, value_parser = scope::parse_currency)]
    currency: Option<Currency>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Set a price, per million tokens
    Set(set::Args),
    /// Take back a price that you set
    Unset {
        /// As it was set
        model: String,
    },
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    match &args.command {
        Some(Command::Set(args)) => return set::set(args, context),
        Some(Command::Unset { model }) => return set::unset(model, context),
        None => {}
    }
    let mut scope = Scope::new(&scope::Args::default(), context)?;
    scope.currency = args.currency.unwrap_or(scope.currency);
    let models = models(args.model.as_deref(), &scope);
    let notes = notes(&models, &scope);
    if context.json {
        let models: Value = models.iter().map(|model| to_json(model, &scope)).collect();
        let report = json!({ "models": models, "notes": notes });
        return context.out.json(&report);
    }
    let figures = [
        say!("column-input"),
        say!("column-cached"),
        say!("column-cache-write"),
        say!("column-output"),
    ];
    let table = Table::new([say!("column-model")], figures).and_text(say!("column-source"));
    let mut blocks = vec![
        Block::Heading(say!("title-prices")),
        table.with(models.iter().flat_map(|model| rows(model, &scope))),
    ];
    blocks.extend((!notes.is_empty()).then_some(Block::Notes(notes)));
    document::print(&blocks, false, context.out);
    Ok(())
}

fn models(named: Option<&str>, scope: &Scope) -> BTreeSet<ModelId> {
    let used = scope.slots().map(|(.., slot)| &slot.model);
    let used: BTreeSet<&ModelId> = used.collect();
    let mut models: BTreeSet<ModelId> = used.into_iter().cloned().collect();
    if let Some(named) = named {
        models.retain(|model| model.name.eq_ignore_ascii_case(named));
        if models.is_empty() {
            let (provider, name) = named.split_once('/').unwrap_or(("", named));
            models.insert(ModelId::new(provider, name));
        }
    } else if models.is_empty() {
        models.extend(USUAL_MODELS.map(|name| ModelId::new("deepseek-official", name)));
    }
    models
}

/// One for the model, and one for each size of prompt from which it costs more.
fn rows(model: &ModelId, scope: &Scope) -> Vec<Vec<String>> {
    let row = |name: String, prompt_tokens: u64| {
        let mut row = vec![name];
        match scope.prices.at(model, scope.now_ms, prompt_tokens) {
            Some(price) => {
                let rates = price.rates(scope.currency);
                let rates = [rates.miss, rates.hit, rates.write, rates.output];
                row.extend(rates.map(|rate| rate_text(rate, scope.currency)));
                row.push(source(&price));
            }
            None => {
                row.resize(5, "-".to_owned());
                row.push(say!("no-price"));
            }
        }
        row
    };
    let mut rows = vec![row(model.to_string(), 0)];
    for tier in scope.prices.terms(model, scope.now_ms).1 {
        let name = say!("prices-tier", tokens = short_count(tier.above as f64));
        rows.push(row(format!("  {name}"), tier.above + 1));
    }
    rows
}

fn rate_text(rate: f64, currency: Currency) -> String {
    let sign = if currency == Currency::Usd { '$' } else { '¥' };
    format!("{sign}{}", (rate * 1e6).round() / 1e6)
}

fn source(price: &Price) -> String {
    let source = match price.source {
        PriceOrigin::User => say!("source-user"),
        PriceOrigin::BuiltIn => say!("source-built-in", day = CHECKED_ON.to_string()),
        PriceOrigin::DataSet => DATA_SET.to_owned(),
        PriceOrigin::FreeRoute => say!("source-free"),
    };
    match price.surge > 1.0 {
        true => say!("source-at-peak", source = source),
        false => source,
    }
}

fn notes(models: &BTreeSet<ModelId>, scope: &Scope) -> Vec<String> {
    let mut notes = Vec::new();
    for model in models {
        let peak = scope.prices.terms(model, scope.now_ms).0;
        if let Some((peak, hours)) = peak.zip(scope.peak_hours(model)) {
            let note = say!("prices-peak", hours = hours, times = peak.times.to_string());
            notes.extend((!notes.contains(&note)).then_some(note));
        }
        if scope.prices.at(model, scope.now_ms, 0).is_none() {
            let is_known = scope.prices.nearest(model, scope.now_ms, 0).is_some();
            let model = quoted(&model.to_string());
            notes.push(say!("prices-missing", model = model, known = is_known));
        }
    }
    notes.extend(old_prices_note(scope.today()));
    notes
}

fn to_json(model: &ModelId, scope: &Scope) -> Value {
    let price = scope.prices.at(model, scope.now_ms, 0);
    let rates = |currency| -> Option<Rates> { Some(price?.rates(currency)) };
    json!({
        "provider": model.provider,
        "model": model.name,
        "usd": rates(Currency::Usd),
        "cny": rates(Currency::Cny),
        "tiers": scope.prices.terms(model, scope.now_ms).1,
        "source": price.map(|price| price.source),
        "is_peak": price.is_some_and(|price| price.surge > 1.0),
        "peak_ends_ms": scope.prices.peak_ends(model, scope.now_ms),
        "next_peak_ms": scope.prices.next_peak(model, scope.now_ms),
    })
}
