//! What the same tokens would cost on a smaller model of the same maker and provider.

use super::work::{Billing, Piece, Work};
use super::{Change, Draft};
use crate::money::usage::{ModelId, Price, Prices};
use std::collections::BTreeSet;

/// Part of a model's name, and what stands there in the name of its maker's next smaller one.
const SMALLER: [(&str, &str); 6] = [
    ("-v4-pro", "-flash"),
    ("-pro", "-flash"),
    ("-opus", "-sonnet"),
    ("-sonnet", "-haiku"),
    ("-sol", "-terra"),
    ("-terra", "-luna"),
];

pub fn apply_settings(work: &mut Work, prices: &Prices) {
    work.apply(&|piece: &Piece, billing: &mut Billing| {
        let settings = &piece.resolved.settings;
        let own = settings
            .subagent_model
            .as_ref()
            .filter(|_| piece.is_subagent);
        billing.has_own_model = own.is_some();
        let name = own.or(settings.model.as_ref());
        let tokens = &piece.slot.tokens;
        let is_cheaper = |price: &Price| price.cost(tokens).usd < piece.price.cost(tokens).usd;
        let price = name.and_then(|name| price_on(name, piece, prices));
        billing.price = price.filter(is_cheaper).unwrap_or(piece.price);
    });
}

pub fn offer(draft: &mut Draft, prices: &Prices) {
    for is_for_subagents in [true, false] {
        let is_touched = move |piece: &Piece, billing: &Billing| match is_for_subagents {
            true => piece.is_subagent && piece.follows_global("subagent_model"),
            false => !billing.has_own_model && piece.follows_global("model"),
        };
        let rule_for = |to: ModelId| {
            move |piece: &Piece, billing: &mut Billing| {
                if is_touched(piece, billing) {
                    let is_offered = piece.slot.model.provider == to.provider;
                    let price = price_on(&to.name, piece, prices).filter(|_| is_offered);
                    billing.price = price.unwrap_or(piece.price);
                    billing.has_own_model = is_for_subagents && price.is_some();
                }
            }
        };
        // One notch below the model that costs most. The largest saving could lie two notches down.
        let cost_on = |model: &ModelId| {
            let pieces = draft.work.pieces().filter(|it| it.slot.model == *model);
            let touched = pieces.filter(|piece| is_touched(piece, &piece.billed()));
            touched.map(|it| it.cost(&it.billed()).usd).sum::<f64>()
        };
        let swaps = swaps(&draft.work, prices).into_iter();
        let Some((from, to)) = swaps.max_by(|a, b| cost_on(&a.0).total_cmp(&cost_on(&b.0))) else {
            return;
        };
        let rule = rule_for(to.clone());
        let (from, to) = (from.name, to.name);
        let change = match is_for_subagents {
            true => Change::SubagentModel { from, to },
            false => Change::Model { from, to },
        };
        draft.offer(change, &rule);
    }
}

/// Each model that sessions began on, with a smaller one. A name that its provider has answered to comes first.
fn swaps(work: &Work, prices: &Prices) -> Vec<(ModelId, ModelId)> {
    let used = BTreeSet::from_iter(work.pieces().map(|piece| &piece.slot.model));
    let swap = |from: &&ModelId| {
        let mut pieces = work.pieces();
        let piece = pieces.find(|piece| piece.is_on_first_route && piece.slot.model == **from)?;
        let priced = smaller_models(from).filter(|to| price_on(&to.name, piece, prices).is_some());
        let to = priced.min_by_key(|to| !used.contains(to))?;
        Some(((*from).clone(), to))
    };
    used.iter().filter_map(swap).collect()
}

fn smaller_models(model: &ModelId) -> impl Iterator<Item = ModelId> {
    let name = &model.name;
    let swaps = SMALLER.iter().filter(|(large, _)| name.contains(large));
    let names = swaps.map(|(large, small)| name.replacen(large, small, 1));
    let mini = name.contains("gpt-").then(|| format!("{name}-mini"));
    names.chain(mini).map(|name| ModelId {
        provider: model.provider.clone(),
        name,
    })
}

/// `None` where the model was picked in the session, or a route's own price would be set against a maker's.
fn price_on(name: &str, piece: &Piece, prices: &Prices) -> Option<Price> {
    let slot = &piece.slot;
    if !piece.is_on_first_route {
        return None;
    }
    let model = ModelId {
        provider: slot.model.provider.clone(),
        name: name.to_owned(),
    };
    let price = prices.worth(&model, slot.first_ms(), slot.mean_prompt())?;
    (price.is_makers == piece.price.is_makers).then_some(price)
}
