//! Lays out the HTML page.

use super::charts::{self, Bars};
use crate::cli::money::analysis::Analysis;
use crate::cli::money::document::{Block, html_text};
use crate::cli::money::rows::{self, By, Row, Rows};
use crate::cli::money::scope::Scope;
use crate::cli::money::why;
use crate::cli::output::{short_id, when};
use crate::cli::trial::{self, Results};
use crate::environment::{Environment, local_day, local_time};
use crate::messages;
use crate::say;
use crate::trial::Tally;
use crate::usage::split::Split;
use anyhow::Result;
use chrono::{Days, NaiveDate, Timelike};
use std::collections::BTreeMap;

pub const START: &str = "<!doctype html>\n<meta name=\"generator\" content=\"te\">";
const DAYS_SHOWN: u64 = 90;
const ROWS_SHOWN: usize = 8;
const GROUPS_SHOWN: usize = 30;
const CURVES_SHOWN: usize = 4;

pub struct Report<'a> {
    pub analysis: Analysis,
    scope: &'a Scope,
    days: BTreeMap<NaiveDate, Split>,
    hours: [Split; 24],
    /// The hours of the day in which a request was billed at a peak price.
    peak_hours: [bool; 24],
    weeks: Vec<Row>,
    /// Each is shown if it has more than one row.
    groups: [(By, Vec<Row>); 3],
    sessions: Vec<Row>,
    trials: Results,
}

impl<'a> Report<'a> {
    pub fn of(scope: &'a Scope, env: &Environment) -> Result<Self> {
        let mut days: BTreeMap<NaiveDate, Split> = BTreeMap::new();
        let mut hours: [Split; 24] = Default::default();
        let mut peak_hours = [false; 24];
        let mut tables = [By::Week, By::Provider, By::Repository, By::User].map(Rows::new);
        let mut sessions = Rows::new(By::Session);
        let mut tally = Tally::default();
        let analysis = Analysis::of(scope, env, |entry| {
            let slot = entry.slot;
            let price = entry.price.as_ref();
            let hour = local_time(slot.time_ms).hour() as usize;
            days.entry(local_day(slot.time_ms))
                .or_default()
                .add(slot, price);
            hours[hour].add(slot, price);
            peak_hours[hour] |= price.is_some_and(|price| price.surge > 1.0);
            tables.iter_mut().for_each(|rows| rows.add(entry));
            trial::count(entry, &mut tally);
            // Exports can hold more sessions than fit in memory.
            if !scope.is_from_exports() {
                sessions.add(entry);
            }
        })?;
        let [weeks, providers, repositories, users] = tables.map(Rows::sorted);
        Ok(Self {
            analysis,
            scope,
            days,
            hours,
            peak_hours,
            weeks,
            groups: [
                (By::Provider, providers),
                (By::Repository, repositories),
                (By::User, users),
            ],
            sessions: sessions.sorted(),
            trials: Results::of(&tally, scope, env),
        })
    }

    pub fn page(&self) -> String {
        let overview = &self.analysis.overview;
        let mut notes = overview.notes(self.scope);
        notes.push(say!("report-date", time = when(self.scope.now_ms)));
        let sections = match overview.total.requests {
            0 => String::new(),
            _ => self.sections().concat(),
        };
        format!(
            "{START}\n<html lang=\"{language}\"><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title><style>{style}</style>\n\
             <main><header><h1>{title}</h1><p class=\"lead\">{headline}</p>{lead}</header>\n\
             {sections}<footer>{notes}</footer></main></html>\n",
            language = messages::language().tag(),
            title = say!("report-title"),
            style = include_str!("style.css"),
            headline = html_text(&why::headline(&self.analysis, self.scope)),
            lead = Block::Notes(overview.lead(self.scope)).html(),
            notes = Block::Notes(notes).html(),
        )
    }

    fn sections(&self) -> Vec<String> {
        let Self {
            analysis, scope, ..
        } = self;
        let table = |rows: &[Row], by| match rows {
            [] => String::new(),
            _ => rows::table(rows, by, None, scope).html(),
        };
        let last_weeks = &self.weeks[self.weeks.len().saturating_sub(ROWS_SHOWN)..];
        let costliest = &self.sessions[..self.sessions.len().min(ROWS_SHOWN)];
        let mut sections = vec![
            section(say!("title-days"), self.day_chart()),
            blocks(why::advice(analysis, scope)),
            blocks(self.trials.in_full()),
        ];
        for (title, split) in why::splits(analysis) {
            sections.push(section(title, charts::split(split, scope)));
        }
        sections.push(blocks(why::models(analysis, scope)));
        for (by, rows) in self.groups.iter().filter(|(_, rows)| rows.len() > 1) {
            let title = say!("title-by", column = say!("column-by", by = by.key()));
            sections.push(section(
                title,
                table(&rows[..rows.len().min(GROUPS_SHOWN)], *by),
            ));
        }
        sections.extend([
            blocks(why::inputs(analysis, scope)),
            section(say!("title-hours"), self.hour_chart()),
            section(say!("title-weeks"), table(last_weeks, By::Week)),
            section(say!("title-sessions"), table(costliest, By::Session)),
            section(say!("title-context"), self.curves()),
            blocks(why::compactions(analysis, scope)),
            blocks(why::misses(analysis, scope)),
        ]);
        sections
    }

    fn bars(&self) -> Bars<'_> {
        Bars::new(self.scope, &self.analysis.overview.total)
    }

    fn day_chart(&self) -> String {
        let Some((first, last)) = self.days.keys().next().zip(self.days.keys().last()) else {
            return String::new();
        };
        let start = *first.max(&(*last - Days::new(DAYS_SHOWN - 1)));
        let mut bars = self.bars();
        for day in start.iter_days().take_while(|day| day <= last) {
            let split = self.days.get(&day).cloned().unwrap_or_default();
            bars.add(
                day.to_string(),
                day.format("%m-%d").to_string(),
                split,
                false,
            );
        }
        charts::parts_legend() + &bars.html(&say!("title-days"))
    }

    fn hour_chart(&self) -> String {
        let mut bars = self.bars();
        for (hour, split) in self.hours.iter().enumerate() {
            let name = format!("{hour:02}:00");
            bars.add(name.clone(), name, split.clone(), self.peak_hours[hour]);
        }
        let peak_model = self.analysis.overview.peak_model.as_ref();
        let peak = peak_model.and_then(|model| self.scope.peak_hours(model));
        let legend = peak.map(|peak| charts::legend([("peak".to_owned(), peak)]));
        legend.unwrap_or_default() + &bars.html(&say!("title-hours"))
    }

    fn curves(&self) -> String {
        let curve = |row: &Row| {
            let mut logs = self.analysis.logs.iter();
            let meter = &logs.find(|log| log.header.id == row.name)?.summary.meter;
            let started = when(row.first_ms);
            let name = format!("{} · {started} · {}", short_id(&row.name), row.model);
            (meter.curve.len() > 1).then(|| {
                format!(
                    "<figure><figcaption><b>{}</b> {}</figcaption>{}</figure>",
                    html_text(&self.scope.cost_of(&row.totals)),
                    html_text(&name),
                    charts::context(meter)
                )
            })
        };
        let curves = self.sessions.iter().filter_map(curve);
        let curves: String = curves.take(CURVES_SHOWN).collect();
        if curves.is_empty() {
            return curves;
        }
        format!(
            "{}<div class=\"grid\">{curves}</div>",
            charts::marks_legend()
        )
    }
}

fn section(title: String, body: String) -> String {
    if body.is_empty() {
        return body;
    }
    format!(
        "<section>{}{body}</section>\n",
        Block::Heading(title).html()
    )
}

fn blocks(blocks: Vec<Block>) -> String {
    if blocks.is_empty() {
        return String::new();
    }
    let body: String = blocks.iter().map(Block::html).collect();
    format!("<section>{body}</section>\n")
}
