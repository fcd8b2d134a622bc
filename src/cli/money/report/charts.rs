//! The report's charts. Shapes stretch with the page and labels are plain HTML, so they stay readable on a phone.
//! Only numbers, dates and fixed names come through here.

use crate::cli::money::document::html_text;
use crate::cli::money::figures::{percent, tokens};
use crate::cli::money::sections::{cause_name, part_name, share_column};
use crate::config::Money;
use crate::money::usage::split::{Amount, Part, Split};
use crate::money::usage::{Meter, Totals, short_count};
use crate::report::Scope;
use crate::say;

const MOST_LABELS: usize = 6;

/// An axis from 0 in a few round steps.
struct Axis {
    step: f64,
    steps: u32,
}

impl Axis {
    fn up_to(highest: f64) -> Self {
        let least_step = highest.max(1e-4) / 4.0;
        let unit = 10f64.powf(least_step.log10().floor());
        let mut round_steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * unit);
        let step = round_steps
            .find(|step| *step >= least_step)
            .unwrap_or(10.0 * unit);
        Self {
            step,
            steps: ((highest / step).ceil() as u32).max(1),
        }
    }

    fn percent(&self, value: f64) -> f64 {
        100.0 * value / (self.step * f64::from(self.steps))
    }

    /// Puts the axis and its lines around a plot. Each of `labels` stands under it, so many percent from the left.
    fn frame(&self, name: impl Fn(f64) -> String, plot: &str, labels: &[(f64, String)]) -> String {
        let tick = |step: u32| format!("<span>{}</span>", name(self.step * f64::from(step)));
        let ticks: String = (0..=self.steps).rev().map(tick).collect();
        let label =
            |(left, text): &(f64, String)| format!("<span style=\"left:{left:.1}%\">{text}</span>");
        let labels: String = labels.iter().map(label).collect();
        format!(
            "<div class=\"chart\"><div class=\"y\">{ticks}</div>\
             <div class=\"plot\" style=\"--steps:{}\">{plot}</div><div class=\"x\">{labels}</div></div>",
            self.steps
        )
    }
}

struct Bar {
    title: String,
    label: String,
    split: Split,
    is_peak: bool,
}

/// In money, or in tokens if nothing has a cost.
pub struct Bars<'a> {
    scope: &'a Scope,
    in_money: bool,
    bars: Vec<Bar>,
}

impl<'a> Bars<'a> {
    pub fn new(scope: &'a Scope, total: &Totals) -> Self {
        Self {
            scope,
            in_money: total.cost.usd > 0.0,
            bars: Vec::new(),
        }
    }

    pub fn add(&mut self, title: String, label: String, split: Split, is_peak: bool) {
        self.bars.push(Bar {
            title,
            label,
            split,
            is_peak,
        });
    }

    pub fn html(&self, name: &str) -> String {
        let heights = self.bars.iter().map(|bar| self.size(&bar.split.whole()));
        let axis = Axis::up_to(heights.fold(0.0, f64::max));
        let bars: String = self.bars.iter().map(|bar| self.bar(bar, &axis)).collect();
        let plot = format!("<div class=\"bars\" role=\"img\" aria-label=\"{name}\">{bars}</div>");
        let count = self.bars.len();
        let label = |at: usize| {
            (
                100.0 * (at as f64 + 0.5) / count as f64,
                self.bars[at].label.clone(),
            )
        };
        let labelled = (0..count).step_by(count.div_ceil(MOST_LABELS).max(1));
        let tick = |value: f64| match self.in_money {
            true => money_tick(Money(value, self.scope.currency), axis.step),
            false => count_tick(value),
        };
        axis.frame(tick, &plot, &Vec::from_iter(labelled.map(label)))
    }

    fn size(&self, amount: &Amount) -> f64 {
        match self.in_money {
            true => self.scope.money(amount.cost).0,
            false => amount.tokens,
        }
    }

    fn bar(&self, bar: &Bar, axis: &Axis) -> String {
        let mut parts = String::new();
        for part in Part::ALL {
            let height = axis.percent(self.size(&bar.split.get(part)));
            if height > 0.0 {
                parts += &format!(
                    "<i class=\"{}\" style=\"height:{height:.2}%\"></i>",
                    class(part)
                );
            }
        }
        let whole = bar.split.whole();
        let figure = match self.in_money {
            true => html_text(&self.scope.price_of(&whole)),
            false => tokens(whole.tokens),
        };
        let peak = if bar.is_peak { " class=\"peak\"" } else { "" };
        format!("<div title=\"{}: {figure}\"{peak}>{parts}</div>", bar.title)
    }
}

/// With no more decimals than the step needs.
fn money_tick(money: Money, step: f64) -> String {
    let decimals = match step {
        1.0.. => 0,
        _ => (-step.log10()).ceil().max(2.0) as usize,
    };
    let sign: String = money.to_string().chars().take(1).collect();
    format!("{sign}{:.decimals$}", money.0)
}

fn count_tick(count: f64) -> String {
    short_count(count).replace(".0", "")
}

fn class(part: Part) -> String {
    format!("p{}", part as usize)
}

/// Each entry is a colour's class and its meaning.
pub fn legend(entries: impl IntoIterator<Item = (String, String)>) -> String {
    let entry = |(class, name)| format!("<span><i class=\"{class}\"></i>{name}</span>");
    let entries: String = entries.into_iter().map(entry).collect();
    format!("<p class=\"legend\">{entries}</p>")
}

pub fn parts_legend() -> String {
    legend(Part::ALL.map(|part| (class(part), part_name(part))))
}

pub fn marks_legend() -> String {
    legend([
        ("miss".to_owned(), say!("mark-miss")),
        ("compaction".to_owned(), say!("mark-compaction")),
        ("nudge".to_owned(), say!("mark-nudge")),
    ])
}

pub fn split(split: &Split, scope: &Scope) -> String {
    let whole = split.whole();
    let bar = |part: Part| {
        let amount = split.get(part);
        let share = amount.share_of(&whole);
        let figure = match whole.cost.usd > 0.0 {
            true => html_text(&scope.price_of(&amount)),
            false => short_count(amount.tokens),
        };
        format!(
            "<span>{}</span><span><i class=\"{}\" style=\"width:{:.1}%\"></i></span><b>{figure}</b><span>{}</span>",
            part_name(part),
            class(part),
            100.0 * share,
            percent(share)
        )
    };
    format!(
        "<div class=\"split\"><small>{}</small>{}</div>",
        share_column(&whole),
        String::from_iter(split.parts().map(bar))
    )
}

pub fn context(meter: &Meter) -> String {
    let last_request = meter.requests.saturating_sub(1).max(1);
    let x = |request: u64| (100.0 * request as f64 / last_request as f64).min(100.0);
    let axis = Axis::up_to(meter.largest_context.max(4) as f64);
    let mut points = String::new();
    for (request, tokens) in &meter.curve {
        points += &format!(
            "{:.2},{:.2} ",
            x(*request),
            100.0 - axis.percent(*tokens as f64)
        );
    }
    let end = meter.curve.last().map_or(0.0, |(request, _)| x(*request));

    let mut marks = String::new();
    let mut mark = |class: &str, request: u64, title: String| {
        marks += &format!(
            "<line class=\"{class}\" x1=\"{0:.2}\" x2=\"{0:.2}\" y1=\"0\" y2=\"100\"><title>{title}</title></line>",
            x(request)
        );
    };
    for miss in &meter.misses {
        mark(
            "miss",
            miss.request,
            say!("mark-miss-cause", cause = cause_name(miss.cause)),
        );
    }
    for request in &meter.compactions {
        mark("compaction", *request, say!("mark-compaction"));
    }
    for request in &meter.nudges {
        mark("nudge", *request, say!("mark-nudge"));
    }

    let plot = format!(
        "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\" role=\"img\" aria-label=\"{}\">\
         <polygon points=\"0,100 {points}{end:.2},100\"/><polyline points=\"{points}\"/>{marks}</svg>",
        say!("title-context")
    );
    let label = |request: u64| (x(request), (request + 1).to_string());
    axis.frame(
        count_tick,
        &plot,
        &[0, last_request / 2, last_request].map(label),
    )
}
