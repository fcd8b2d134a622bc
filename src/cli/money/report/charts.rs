//! The report's charts. Shapes stretch with the page and labels are plain HTML, so they stay readable on a phone.
//! Only numbers, dates and fixed names come through here.

use crate::cli::money::analysis::Analysis;
use crate::cli::money::scope::Scope;
use crate::cli::money::usage::Row;
use crate::usage::{Cost, Meter, SPLIT, short_count};
use chrono::{Days, NaiveDate};

const DAYS_SHOWN: u64 = 90;

fn axis(left: &str, right: &str) -> String {
    format!("<div class=\"axis\"><span>{left}</span><span>{right}</span></div>")
}

pub fn days(rows: &[Row], scope: &Scope) -> String {
    let dated: Vec<(NaiveDate, &Row)> = rows
        .iter()
        .filter_map(|row| Some((row.name.parse().ok()?, row)))
        .collect();
    let (Some((first, _)), Some((last, _))) = (dated.first(), dated.last()) else {
        return String::new();
    };
    let start = *first.max(&(*last - Days::new(DAYS_SHOWN - 1)));
    let days: Vec<NaiveDate> = start.iter_days().take_while(|day| day <= last).collect();
    let totals = |day: &NaiveDate| {
        dated
            .iter()
            .find(|(date, _)| date == day)
            .map(|(_, row)| row.totals.clone())
            .unwrap_or_default()
    };
    let highest: Cost = days
        .iter()
        .map(|day| totals(day).cost)
        .max_by(|a, b| a.usd.total_cmp(&b.usd))
        .unwrap_or_default();
    let column = |day: &NaiveDate| {
        let totals = totals(day);
        let height = |cost: &Cost| 100.0 * cost.usd / highest.usd.max(f64::MIN_POSITIVE);
        let parts = totals.split.iter().enumerate().map(|(part, cost)| {
            format!(
                "<i class=\"p{part}\" style=\"height:{:.2}%\"></i>",
                height(cost)
            )
        });
        format!(
            "<div title=\"{day}: {}\">{}</div>",
            scope.money(totals.cost),
            parts.collect::<String>()
        )
    };
    let legend: String = SPLIT
        .iter()
        .enumerate()
        .map(|(part, (_, name))| format!("<span><i class=\"p{part}\"></i>{name}</span>"))
        .collect();
    format!(
        "<p class=\"legend\">{legend}</p>{}<div class=\"days\" role=\"img\" aria-label=\"Cost per day\">{}</div>{}",
        axis(&scope.money(highest).to_string(), ""),
        days.iter().map(column).collect::<String>(),
        axis(&days[0].to_string(), &last.to_string())
    )
}

pub fn split(analysis: &Analysis, scope: &Scope) -> String {
    let bar = |(part, (name, cost, share)): (usize, (&str, Cost, f64))| {
        format!(
            "<span>{name}</span><span><i class=\"p{part}\" style=\"width:{share:.1}%\"></i></span><b>{}</b><span>{share:.0}%</span>",
            scope.money(cost)
        )
    };
    format!(
        "<div class=\"split\">{}</div>",
        analysis.split().enumerate().map(bar).collect::<String>()
    )
}

pub fn context(meter: &Meter) -> String {
    let x = |request: u64| {
        (100.0 * request as f64 / meter.requests.saturating_sub(1).max(1) as f64).min(100.0)
    };
    let y = |tokens: u64| 100.0 - 100.0 * tokens as f64 / meter.largest_context.max(1) as f64;
    let points: String = meter
        .curve
        .iter()
        .map(|(request, tokens)| format!("{:.2},{:.2} ", x(*request), y(*tokens)))
        .collect();
    let end = meter.curve.last().map_or(0.0, |(request, _)| x(*request));
    let mark = |class: &str, request: u64, title: &str| {
        format!(
            "<line class=\"{class}\" x1=\"{0:.2}\" x2=\"{0:.2}\" y1=\"0\" y2=\"100\"><title>{title}</title></line>",
            x(request)
        )
    };
    let misses = meter.misses.iter().map(|miss| {
        mark(
            "miss",
            miss.request,
            &format!("Cache miss: {}", miss.cause.name()),
        )
    });
    let marks: String = misses
        .chain(
            meter
                .nudges
                .iter()
                .map(|request| mark("nudge", *request, "Nudge")),
        )
        .collect();
    format!(
        "{}<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\" role=\"img\" aria-label=\"Context size by request\">\
         <polygon points=\"0,100 {points}{end:.2},100\"/><polyline points=\"{points}\"/>{marks}</svg>{}",
        axis(
            &format!("{} tokens", short_count(meter.largest_context as f64)),
            ""
        ),
        axis("request 1", &meter.requests.to_string())
    )
}
