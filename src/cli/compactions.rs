//! What is said about compactions, and about what `te` has saved by them.

use super::output::{short_id, when};
use crate::config::{CompactAt, Currency, Settings};
use crate::environment::local_day;
use crate::mechanisms::compaction::{Compaction, Obstacle};
use crate::money::usage::cost_model::LONG_CONTEXT;
use crate::money::usage::{Cost, short_count};
use crate::report::Scope;
use crate::report::savings::{Compactions, Savings};
use crate::say;
use crate::session::{Gate, Mechanism};
use std::collections::BTreeMap;

/// The one sentence on what `te` has saved since it was installed.
pub fn saved(savings: &Savings, scope: &Scope) -> String {
    let day = local_day(savings.since_ms).to_string();
    if savings.spent.usd == 0.0 {
        return say!("saved-no-spending", day = day);
    }
    if savings.compactions == 0 && savings.saved.usd == 0.0 {
        return say!(
            "saved-nothing",
            day = day,
            whole = whole(savings.spent, savings.is_worth, scope.currency)
        );
    }
    let effect = effect_on(
        savings.saved,
        savings.spent,
        savings.is_worth,
        scope.currency,
    );
    say!("saved", day = day, effect = effect)
}

/// What a saving, or a loss, made of a sum that has been spent.
fn effect_on(saving: Cost, spent: Cost, is_worth: bool, currency: Currency) -> String {
    let without = spent + saving;
    let (amount, share) = magnitude(saving, without, currency);
    let whole = without.money(currency);
    if saving.usd < 0.0 {
        say!(
            "effect-added",
            amount = amount,
            share = share,
            whole = whole,
            worth = is_worth
        )
    } else {
        say!(
            "effect-saved",
            amount = amount,
            share = share,
            whole = whole,
            worth = is_worth
        )
    }
}

/// What a share is a share of. A plan's requests are not billed, so theirs is no bill.
pub fn whole(spent: Cost, is_worth: bool, currency: Currency) -> String {
    say!(
        "whole-spent",
        cost = spent.money(currency),
        worth = is_worth
    )
}

fn magnitude(saving: Cost, whole: Cost, currency: Currency) -> (String, String) {
    let amount = saving.times(saving.usd.signum()).money(currency);
    let share = saving.usd.abs() / whole.usd.max(f64::MIN_POSITIVE);
    (amount.to_string(), format!("{:.1}%", 100.0 * share))
}

impl Compactions {
    /// What `te`'s own came to in a scope that is narrowed, if there were any.
    pub fn estimate(&self, scope: &Scope) -> Option<String> {
        let effect = effect_on(
            self.net,
            self.spent,
            self.is_at_makers_prices,
            scope.currency,
        );
        let text = || {
            say!(
                "compactions-saved",
                count = self.own(),
                place = scope.describe(),
                effect = effect
            )
        };
        self.has_estimate().then(text)
    }

    fn has_estimate(&self) -> bool {
        let mut all = self.made.iter();
        all.any(|(_, made)| made.is_own && made.cost.is_some())
    }

    /// What belongs beside any figure for them.
    pub fn notes(&self) -> Vec<String> {
        let count = self.own();
        let unpriced = || say!("compactions-unpriced", count = count);
        let failed = || {
            say!(
                "compactions-failed",
                count = self.failed,
                counted = self.has_estimate()
            )
        };
        let notes = [
            (count > 0 && !self.has_estimate()).then(unpriced),
            (self.failed > 0).then(failed),
        ];
        notes.into_iter().flatten().collect()
    }

    /// A column whose name ends in `>` holds numbers.
    pub fn columns() -> [String; 7] {
        let number = |name: String| name + ">";
        [
            say!("compactions-when"),
            say!("compactions-session"),
            say!("compactions-by"),
            number(say!("compactions-context")),
            number(say!("compactions-cost")),
            number(say!("compactions-recalls")),
            number(say!("compactions-net")),
        ]
    }

    /// The latest ones, oldest first.
    pub fn rows(&self, most: usize, scope: &Scope) -> Vec<Vec<String>> {
        let row = |(session, made): &(String, Compaction)| {
            let size = |tokens: u64| {
                if tokens == 0 {
                    "?".to_owned()
                } else {
                    short_count(tokens as f64)
                }
            };
            let net = made
                .cost
                .filter(|_| made.is_own)
                .map(|_| scope.money(made.net).to_string());
            vec![
                when(made.time_ms),
                short_id(session),
                if made.is_own { "te" } else { "DSH" }.to_owned(),
                format!("{} → {}", size(made.tokens_before), size(made.tokens_after)),
                made.cost
                    .map_or_else(|| say!("no-price"), |cost| scope.money(cost).to_string()),
                made.recalls.to_string(),
                net.unwrap_or_else(|| "-".to_owned()),
            ]
        };
        self.made[self.made.len().saturating_sub(most)..]
            .iter()
            .map(row)
            .collect()
    }
}

/// What `compact_at=auto` would have made of what was spent without it.
pub fn what_if(
    sessions: usize,
    saving: Cost,
    spent: Cost,
    is_worth: bool,
    currency: Currency,
) -> String {
    let (amount, share) = magnitude(saving, spent, currency);
    let whole = whole(spent, is_worth, currency);
    if saving.usd < 0.0 {
        say!(
            "compactions-would-lose",
            sessions = sessions,
            amount = amount,
            share = share,
            whole = whole
        )
    } else {
        say!(
            "compactions-would-save",
            sessions = sessions,
            amount = amount,
            share = share,
            whole = whole
        )
    }
}

/// Which models `compact_at=auto` leaves alone, and why.
pub fn left_alone(models: &BTreeMap<String, Obstacle>) -> Vec<String> {
    let line = |(model, obstacle): (&String, &Obstacle)| match obstacle {
        Obstacle::OwnMachine => say!("left-own-machine", model = model),
        Obstacle::NoPrice => say!("left-no-price", model = model),
        Obstacle::FreeHistory => say!("left-free-history", model = model),
        Obstacle::NoUsage => say!("left-no-usage", model = model),
    };
    models.iter().map(line).collect()
}

/// Why `compact_at=auto` would have compacted nothing, where it leaves no model alone.
pub fn none_due(largest_context: u64) -> String {
    if largest_context < LONG_CONTEXT {
        say!("compactions-none-long")
    } else {
        say!(
            "compactions-none-paid",
            tokens = short_count(largest_context as f64)
        )
    }
}

/// What new sessions get.
pub fn setting(settings: &Settings) -> String {
    match settings.compact_at {
        CompactAt::Off => say!("context-off"),
        _ if !Gate::of(settings).applies(Mechanism::Compaction) => say!("context-not-applied"),
        CompactAt::Auto => say!("context-auto"),
        CompactAt::Tokens(tokens) => say!("context-at", tokens = short_count(tokens.into())),
    }
}
