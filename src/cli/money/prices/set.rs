//! `te prices set` and `unset`, which edit the user's table.

use crate::cli::context::Context;
use crate::cli::money::scope::parse_currency;
use crate::config::{Currency, Value as _, normal_key, typed};
use crate::environment::local_day;
use crate::report::Span;
use crate::say;
use anyhow::{Result, ensure};
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Map, Value, json};

const MODELS: &str = "models";
const ALIASES: &str = "aliases";

#[derive(clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("price").required(true).args(["input", "like", "free"]))]
pub struct Args {
    /// PROVIDER/MODEL, PROVIDER/* for all of its models, or a model's name for any provider
    model: String,
    /// For input that misses the cache
    #[arg(long, alias = "miss", value_name = "RATE", requires_all = ["cached", "output"])]
    input: Option<String>,
    /// For cache hits
    #[arg(long, alias = "hit", value_name = "RATE", requires = "input")]
    cached: Option<String>,
    /// For cache writes [default: as input]
    #[arg(long, value_name = "RATE", requires = "input")]
    write: Option<String>,
    /// For output
    #[arg(long, value_name = "RATE", requires = "input")]
    output: Option<String>,
    /// usd or cny [default: the currency setting]
    #[arg(long, value_parser = parse_currency, requires = "input")]
    currency: Option<Currency>,
    /// It holds from this day on, in UTC [default: for past requests too]
    #[arg(long, value_name = "DAY", conflicts_with = "like")]
    from: Option<String>,
    /// It costs what this other model does, such as openai/gpt-5
    #[arg(long, value_name = "MODEL")]
    like: Option<String>,
    /// It costs nothing, as on your own server or a subscription
    #[arg(long)]
    free: bool,
}

pub fn set(args: &Args, context: &mut Context) -> Result<()> {
    let model = args.model.trim();
    ensure!(!model.is_empty(), say!("prices-no-name"));
    let (entry, currency) = match &args.like {
        Some(other) => ((ALIASES, json!(other.trim())), None),
        None => {
            let (periods, currency) = periods(args, model, context)?;
            ((MODELS, periods), (!args.free).then_some(currency))
        }
    };
    replace(model, Some(entry), context)?;
    let is_dated = args.from.is_some();
    context.done(&say!(
        "prices-set",
        model = model,
        dated = is_dated,
        currency = currency.map(|it| it.show()).unwrap_or_default()
    ))
}

pub fn unset(model: &str, context: &mut Context) -> Result<()> {
    let table = context.env.store.prices().read()?;
    let is_set = |part| find(&table, part, model).is_some();
    ensure!(
        is_set(MODELS) || is_set(ALIASES),
        say!("prices-not-set", model = model)
    );
    replace(model, None, context)?;
    context.done(&say!("prices-unset", model = model))
}

/// A dated period joins those that the user has given. An undated one replaces them.
fn periods(args: &Args, model: &str, context: &mut Context) -> Result<(Value, Currency)> {
    let mut currency = args.currency;
    let mut rates = json!({ "miss": 0, "hit": 0, "output": 0 });
    for (key, text) in [
        ("miss", &args.input),
        ("hit", &args.cached),
        ("write", &args.write),
        ("output", &args.output),
    ] {
        let Some(text) = text else { continue };
        let money = typed::money(text);
        ensure!(
            money.is_some() || !typed::word(text).contains(','),
            say!("prices-comma", found = format!("{text:?}"))
        );
        if let Some((_, Some(named))) = money {
            let is_alone = *currency.get_or_insert(named) == named;
            ensure!(is_alone, say!("prices-two-currencies"));
        }
        rates[key] = money.map_or_else(|| json!(text), |(rate, _)| json!(rate));
    }
    let currency = currency.unwrap_or(context.settings(None).currency);
    let mut period = json!({ currency.show(): rates });
    let Some(from) = &args.from else {
        return Ok((period, currency));
    };
    let day = Span::parse(from, local_day(context.env.now_ms))?.first;
    period["from"] = day.to_string().into();
    let table = context.env.store.prices().read()?;
    let mut periods = match find(&table, MODELS, model) {
        Some(Value::Array(periods)) => periods.clone(),
        one => Vec::from_iter(one.cloned()),
    };
    periods.retain(|known| known["from"] != period["from"]);
    periods.push(period);
    Ok((periods.into(), currency))
}

fn find<'a>(table: &'a Map<String, Value>, part: &str, model: &str) -> Option<&'a Value> {
    let (_, entries) = table.iter().find(|(key, _)| normal_key(key) == part)?;
    let mut entries = entries.as_object()?.iter();
    let (_, entry) = entries.find(|(key, _)| is_same(key, model))?;
    Some(entry)
}

fn is_same(key: &str, model: &str) -> bool {
    key.to_lowercase() == model.to_lowercase()
}

/// Takes out all that the table says under this name, and puts in the entry. It refuses to leave the table invalid.
fn replace(model: &str, entry: Option<(&str, Value)>, context: &Context) -> Result<()> {
    let file = context.env.store.prices();
    let before = serde_json::to_string(&file.read()?)?;
    let rehearsal = CstRootNode::parse(&before, &Default::default())?;
    edit(&rehearsal.object_value_or_set(), model, entry.as_ref());
    (file.check)(&serde_json::from_str(&rehearsal.to_string())?)?;
    file.update(|table| edit(table, model, entry.as_ref()))
}

fn edit(table: &CstObject, model: &str, entry: Option<&(&str, Value)>) {
    let part_named = |part: &str| {
        let mut keys = table
            .properties()
            .into_iter()
            .filter_map(|field| key_of(&field));
        keys.find(|key| normal_key(key) == part)
    };
    for part in [MODELS, ALIASES] {
        let entries = part_named(part).and_then(|key| table.object_value(&key));
        for field in entries.iter().flat_map(CstObject::properties) {
            if key_of(&field).is_some_and(|key| is_same(&key, model)) {
                field.remove();
            }
        }
    }
    if let Some((part, value)) = entry {
        let key = part_named(part).unwrap_or_else(|| (*part).to_owned());
        table.object_value_or_set(&key).append(model, input(value));
    }
}

fn key_of(field: &CstObjectProp) -> Option<String> {
    field.name()?.decoded_value().ok()
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(switch) => CstInputValue::Bool(*switch),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(key, value)| (key.clone(), input(value)));
            CstInputValue::Object(fields.collect())
        }
    }
}
