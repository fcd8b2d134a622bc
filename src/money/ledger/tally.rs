//! Tokens by model and quarter hour. It is small enough for a hook to price before every request.

use super::{Line, Marks};
use crate::money::usage::{Cost, ModelId, Prices, Slot, Tokens};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// How far each session is counted in it.
    pub marks: BTreeMap<String, Marks>,
    groups: Vec<Group>,
    /// Money with its time, which an earlier state format held with no tokens.
    pub carried: Vec<(i64, Cost)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Group {
    model: ModelId,
    band: u64,
    is_estimated: bool,
    /// In order of time, each with its misses, hits, writes and output.
    rows: Vec<(i64, [u64; 4])>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spent {
    /// From the provider's usage at the route's own price, as reports have it.
    pub measured: Cost,
    /// Requests with no usage, and routes that have only their maker's price.
    pub estimated: Cost,
    /// The models that money cannot count in full.
    pub unpriced: BTreeSet<ModelId>,
    pub at_makers_price: BTreeSet<ModelId>,
    pub on_a_plan: BTreeSet<ModelId>,
}

impl Spent {
    /// What a budget counts.
    pub fn total(&self) -> Cost {
        self.measured + self.estimated
    }
}

impl Tally {
    pub fn is_new(&self, line: &Line) -> bool {
        let marks = self.marks.get(&line.session).copied();
        marks.unwrap_or_default().is_new(line)
    }

    pub fn note_marks(&mut self, session: &str, marks: Marks) {
        let known = self.marks.entry(session.to_owned()).or_default();
        known.advance_all(marks);
    }

    pub fn add_line(&mut self, line: &Line, prices: &Prices) {
        if self.is_new(line) {
            let marks = self.marks.entry(line.session.clone()).or_default();
            marks.advance(line.numbering, line.place);
            self.add(&line.slot(), prices);
        }
    }

    /// Rows share a time and a size wherever that changes no price.
    pub fn add(&mut self, slot: &Slot, prices: &Prices) {
        let (model, time_ms, tokens) = (&slot.model, slot.first_ms(), slot.tokens);
        let price = prices.at(model, time_ms, slot.band + 1);
        let is_same = |time_ms, band: u64| prices.at(model, time_ms, band + 1) == price;
        let is_plain = slot.band == 0 || price.is_some() && is_same(time_ms, 0);
        let band = if is_plain { 0 } else { slot.band };
        let time_ms = if is_same(slot.time_ms, slot.band) {
            slot.time_ms
        } else {
            time_ms
        };
        let rows = self.rows_of(model, band, slot.purpose.is_estimated());
        let at = rows.partition_point(|(time, _)| *time < time_ms);
        if rows.get(at).is_none_or(|(time, _)| *time != time_ms) {
            rows.insert(at, (time_ms, [0; 4]));
        }
        let more = [tokens.miss, tokens.hit, tokens.write, tokens.output];
        for (sum, count) in rows[at].1.iter_mut().zip(more) {
            *sum += count;
        }
    }

    fn rows_of(
        &mut self,
        model: &ModelId,
        band: u64,
        is_estimated: bool,
    ) -> &mut Vec<(i64, [u64; 4])> {
        let is_it =
            |it: &Group| (&it.model, it.band, it.is_estimated) == (model, band, is_estimated);
        let at = self.groups.iter().position(is_it).unwrap_or_else(|| {
            self.groups.push(Group {
                model: model.clone(),
                band,
                is_estimated,
                rows: Vec::new(),
            });
            self.groups.len() - 1
        });
        &mut self.groups[at].rows
    }

    /// `other` is of other sessions.
    pub fn extend(&mut self, other: Self) {
        self.marks.extend(other.marks);
        self.groups.extend(other.groups);
        self.carried.extend(other.carried);
    }

    /// Keeps the marks, so that nothing counts again.
    pub fn restart(&mut self) {
        self.groups.clear();
        self.carried.clear();
    }

    pub fn spent(&self, period: &Range<i64>, prices: &Prices) -> Spent {
        let carried = self
            .carried
            .iter()
            .filter(|(time, _)| period.contains(time));
        let mut spent = Spent {
            estimated: carried.map(|(_, cost)| *cost).sum(),
            ..Spent::default()
        };
        for group in &self.groups {
            let rows = group.rows.iter().filter(|(time, _)| period.contains(time));
            let price_at = prices.nearest_at_any_time(&group.model, group.band + 1);
            for &(time_ms, [miss, hit, write, output]) in rows {
                let note = |kind: &mut BTreeSet<ModelId>| {
                    if !kind.contains(&group.model) {
                        kind.insert(group.model.clone());
                    }
                };
                let Some(price) = price_at(time_ms) else {
                    note(&mut spent.unpriced);
                    continue;
                };
                let cost = price.cost(&Tokens {
                    miss,
                    hit,
                    write,
                    output,
                });
                if price.is_makers {
                    note(&mut spent.at_makers_price);
                } else if !spent.on_a_plan.contains(&group.model)
                    && prices.is_plan(&group.model, &price)
                {
                    note(&mut spent.on_a_plan);
                }
                if group.is_estimated || price.is_makers {
                    spent.estimated += cost;
                } else {
                    spent.measured += cost;
                }
            }
        }
        spent
    }
}
