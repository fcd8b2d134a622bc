//! What a bill is made of.

use super::prices::effective_tokens;
use super::{Cost, Price, Slot, Tokens};
use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    FixedPrefix,
    History,
    NewInput,
    Reasoning,
    Answers,
    LostCache,
}

impl Part {
    pub const ALL: [Self; 6] = [
        Self::FixedPrefix,
        Self::History,
        Self::NewInput,
        Self::Reasoning,
        Self::Answers,
        Self::LostCache,
    ];

    pub fn of(self, slot: &Slot) -> Tokens {
        let Slot { tokens, parts, .. } = slot;
        let mut part = Tokens::default();
        match self {
            Self::FixedPrefix => {
                part.hit = parts.prefix_hit;
                part.miss = parts.prefix_miss;
                part.write = parts.prefix_write;
            }
            Self::History => part.hit = tokens.hit.saturating_sub(parts.prefix_hit),
            Self::NewInput => {
                let written_before = parts.prefix_write + parts.rewritten;
                part.miss = tokens.miss.saturating_sub(parts.prefix_miss + parts.lost);
                part.write = tokens.write.saturating_sub(written_before);
            }
            Self::Reasoning => part.output = parts.reasoning,
            Self::Answers => part.output = tokens.output.saturating_sub(parts.reasoning),
            Self::LostCache => {
                part.miss = parts.lost;
                part.write = parts.rewritten;
            }
        }
        part
    }
}

/// Some tokens, and what they came to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amount {
    pub tokens: f64,
    /// It stands in for `cost` where there is none.
    pub effective_tokens: f64,
    pub cost: Cost,
    /// Those that `cost` leaves out.
    pub unpriced_tokens: f64,
}

impl Amount {
    pub fn of(tokens: &Tokens, price: Option<&Price>) -> Self {
        let count = tokens.total() as f64;
        Self {
            tokens: count,
            effective_tokens: effective_tokens(price, tokens),
            cost: price.map(|price| price.cost(tokens)).unwrap_or_default(),
            unpriced_tokens: if price.is_none() { count } else { 0.0 },
        }
    }

    pub fn times(self, factor: f64) -> Self {
        Self {
            tokens: self.tokens * factor,
            effective_tokens: self.effective_tokens * factor,
            cost: self.cost.times(factor),
            unpriced_tokens: self.unpriced_tokens * factor,
        }
    }

    /// From 0 to 1: by cost, or by effective tokens if the whole cost nothing.
    pub fn share_of(&self, whole: &Self) -> f64 {
        if whole.cost.usd > 0.0 {
            self.cost.usd / whole.cost.usd
        } else {
            self.effective_tokens / whole.effective_tokens.max(1.0)
        }
    }

    /// For sorting the largest first.
    pub fn descending(&self, other: &Self) -> std::cmp::Ordering {
        let by_cost = other.cost.usd.total_cmp(&self.cost.usd);
        by_cost.then(other.effective_tokens.total_cmp(&self.effective_tokens))
    }
}

impl AddAssign for Amount {
    fn add_assign(&mut self, more: Self) {
        self.tokens += more.tokens;
        self.effective_tokens += more.effective_tokens;
        self.cost += more.cost;
        self.unpriced_tokens += more.unpriced_tokens;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Split([Amount; 6]);

impl Split {
    pub fn add(&mut self, slot: &Slot, price: Option<&Price>) {
        for part in Part::ALL {
            self.0[part as usize] += Amount::of(&part.of(slot), price);
        }
    }

    pub fn get(&self, part: Part) -> Amount {
        self.0[part as usize]
    }

    /// Those that hold anything.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        let all = Part::ALL.into_iter();
        all.filter(|part| self.get(*part).tokens > 0.0)
    }

    pub fn sum(&self, parts: &[Part]) -> Amount {
        let mut sum = Amount::default();
        parts.iter().for_each(|part| sum += self.get(*part));
        sum
    }

    pub fn whole(&self) -> Amount {
        self.sum(&Part::ALL)
    }

    pub fn largest(&self) -> Part {
        let mut parts = Part::ALL;
        parts.sort_by(|a, b| self.get(*a).descending(&self.get(*b)));
        parts[0]
    }
}
