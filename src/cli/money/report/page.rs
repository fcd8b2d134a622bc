//! Lays out the HTML page.

use super::answer;
use super::charts::{self, Bars};
use crate::cli::money::analysis::Analysis;
use crate::cli::money::document::{Block, Table, html_text};
use crate::cli::money::{rows, sections, why};
use crate::cli::output::{short_id, when};
use crate::cli::trial::{self, Results};
use crate::environment::Environment;
use crate::messages;
use crate::money::trial::ArmTotals;
use crate::report::{By, Highlights, Scope, Span, Subtotal, Subtotals, Timeline};
use crate::say;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

pub const START: &str = "<!doctype html>\n<meta name=\"generator\" content=\"te\">";
const DAYS_SHOWN: u64 = 90;
const WEEKS_SHOWN: usize = 8;
const MONTHS_SHOWN: usize = 6;
const SESSIONS_SHOWN: usize = 8;
const GROUPS_SHOWN: usize = 30;
const CURVES_SHOWN: usize = 4;

pub struct Page<'a> {
    pub analysis: Analysis,
    scope: &'a Scope,
    env: &'a Environment,
    highlights: Highlights,
    timeline: Timeline,
    users: Vec<Subtotal>,
    user_months: Vec<Subtotal>,
    repositories: Vec<Subtotal>,
    providers: Vec<Subtotal>,
    weeks: Vec<Subtotal>,
    sessions: Vec<Subtotal>,
    trials: Results,
}

impl<'a> Page<'a> {
    pub fn of(scope: &'a Scope, env: &'a Environment) -> Result<Self> {
        let mut highlights = Highlights::default();
        let mut timeline = Timeline::default();
        let tables: [&[By]; 5] = [
            &[By::User],
            &[By::User, By::Month],
            &[By::Repository],
            &[By::Provider],
            &[By::Week],
        ];
        let mut tables = tables.map(Subtotals::new);
        let mut sessions = Subtotals::new(&[By::Session]);
        let mut tally = ArmTotals::default();
        let analysis = Analysis::of(scope, env, |entry| {
            highlights.add(entry, scope);
            timeline.add(entry);
            tables.iter_mut().for_each(|rows| rows.add(entry));
            trial::count(entry, &mut tally);
            // Exports can hold more sessions than fit in memory.
            if !scope.is_from_exports() {
                sessions.add(entry);
            }
        })?;
        let [users, user_months, repositories, providers, weeks] = tables.map(Subtotals::sorted);
        Ok(Self {
            analysis,
            scope,
            env,
            highlights,
            timeline,
            users,
            user_months,
            repositories,
            providers,
            weeks,
            sessions: sessions.sorted(),
            trials: Results::of(&tally, scope, env),
        })
    }

    pub fn html(&self) -> String {
        let scope = self.scope;
        let overview = &self.analysis.overview;
        let mut notes = overview.notes(scope);
        notes.push(say!("report-date", time = when(scope.now_ms)));
        let mut header = answer::html(&self.highlights, overview, scope);
        let caveats = Block::Notes(scope.caveats()).html();
        header += &format!("<div class=\"caveats\">{caveats}</div>");
        let mut lead = overview.in_brief(scope);
        let month = self.highlights.month;
        if month.is_some() && self.highlights.total.requests < overview.total.requests {
            let headline = sections::headline(&self.analysis, scope);
            lead.insert(0, say!("answer-whole-page", headline = headline));
        }
        header += &Block::Notes(lead).html();
        let sections = match overview.days {
            None => section(say!("title-empty"), answer::what_to_do(scope, self.env)),
            Some(days) => self.sections(days).concat(),
        };
        format!(
            "{START}\n<html lang=\"{language}\"><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title><style>{style}</style>\n\
             <main><header><h1>{title}</h1>{header}</header>\n\
             {sections}<footer>{notes}</footer></main></html>\n",
            language = messages::language().tag(),
            title = say!("report-title"),
            style = include_str!("style.css"),
            notes = Block::Notes(notes).html(),
        )
    }

    fn sections(&self, days: Span) -> Vec<String> {
        let Self {
            analysis, scope, ..
        } = self;
        let mut sections = Vec::new();
        if self.users.len() > 1 || scope.is_from_exports() {
            sections.push(self.group(&self.users, By::User));
            sections.push(self.users_by_month());
        }
        sections.extend([
            section(say!("title-days"), self.day_chart(days)),
            blocks(why::advice(analysis, scope)),
            with_every_figure(&blocks(self.trials.in_full())),
        ]);
        for (title, split) in sections::splits(analysis) {
            sections.push(section(title, charts::split(split, scope)));
        }
        let if_several = |rows: &[Subtotal], by| match rows.len() {
            0 | 1 => String::new(),
            _ => self.group(rows, by),
        };
        sections.extend([
            if_several(&self.repositories, By::Repository),
            blocks(sections::models(analysis, scope)),
            if_several(&self.providers, By::Provider),
            blocks(sections::purposes(analysis, scope)),
            blocks(sections::inputs(analysis, scope)),
            section(say!("title-hours"), self.hour_chart()),
            section(say!("title-weeks"), self.week_table()),
            section(
                say!("title-sessions"),
                self.costliest(&self.sessions, By::Session, SESSIONS_SHOWN),
            ),
            section(say!("title-context"), self.curves()),
            blocks(why::compactions(analysis, scope)),
            blocks(sections::misses(analysis, scope)),
        ]);
        sections
    }

    fn group(&self, rows: &[Subtotal], by: By) -> String {
        let title = say!("title-by", column = say!("column-by", by = by.key()));
        section(title, self.costliest(rows, by, GROUPS_SHOWN))
    }

    fn costliest(&self, rows: &[Subtotal], by: By, most: usize) -> String {
        if rows.is_empty() {
            return String::new();
        }
        let shown = &rows[..rows.len().min(most)];
        let cut =
            sections::costliest_of(shown.len(), rows.len(), &self.scope.listing(Some(by.key())));
        let table = rows::table(shown, &[by], None, self.scope);
        table.html() + &cut.as_ref().map(Block::html).unwrap_or_default()
    }

    /// Says that a table or chart has only its last rows, if it does.
    fn latest_of(&self, shown: usize, all: usize, unit: By, by: &str) -> String {
        if shown == all {
            return String::new();
        }
        let text = say!(
            "cut-to-latest",
            shown = shown,
            all = all,
            unit = unit.key(),
            command = self.scope.listing(Some(by))
        );
        Block::Aside(text).html()
    }

    fn users_by_month(&self) -> String {
        let cells = self.user_months.iter();
        let cells = cells.map(|row| ((&row.names[0], &row.names[1]), &row.totals));
        let cells = BTreeMap::from_iter(cells);
        let months = Vec::from_iter(BTreeSet::from_iter(cells.keys().map(|(_, month)| *month)));
        // The latest first, where a narrow screen shows it.
        let shown = Vec::from_iter(months.iter().copied().rev().take(MONTHS_SHOWN));
        let users = &self.users[..self.users.len().min(GROUPS_SHOWN)];
        let row = |user: &Subtotal| {
            let cost = |month: &&String| match cells.get(&(&user.names[0], *month)) {
                Some(totals) => self.scope.cost_of(totals),
                None => "-".to_owned(),
            };
            user.names
                .iter()
                .cloned()
                .chain(shown.iter().map(cost))
                .collect()
        };
        let columns = shown.iter().map(|month| month.to_string());
        let table = Table::new([say!("column-by", by = By::User.key())], columns);
        let cut = sections::costliest_of(
            users.len(),
            self.users.len(),
            &self.scope.listing(Some("user,month")),
        );
        let html = [
            format!(
                "<div class=\"months\">{}</div>",
                table.with(users.iter().map(row)).html()
            ),
            cut.as_ref().map(Block::html).unwrap_or_default(),
            self.latest_of(shown.len(), months.len(), By::Month, "user,month"),
        ];
        section(say!("title-user-months"), html.concat())
    }

    fn week_table(&self) -> String {
        let shown = &self.weeks[self.weeks.len().saturating_sub(WEEKS_SHOWN)..];
        let table = rows::table(shown, &[By::Week], None, self.scope);
        table.html() + &self.latest_of(shown.len(), self.weeks.len(), By::Week, "week")
    }

    fn bars(&self) -> Bars<'_> {
        Bars::new(self.scope, &self.analysis.overview.total)
    }

    fn day_chart(&self, all: Span) -> String {
        let shown = Span {
            first: all.first.max(Span::ending(all.last, DAYS_SHOWN).first),
            ..all
        };
        let mut bars = self.bars();
        for day in shown.first.iter_days().take(shown.count()) {
            let split = self.timeline.days.get(&day).cloned().unwrap_or_default();
            let label = day.format("%m-%d").to_string();
            bars.add(day.to_string(), label, split, false);
        }
        let cut = self.latest_of(shown.count(), all.count(), By::Day, "day");
        charts::parts_legend() + &bars.html(&say!("title-days")) + &cut
    }

    fn hour_chart(&self) -> String {
        let Timeline {
            hours, peak_hours, ..
        } = &self.timeline;
        let mut bars = self.bars();
        for (hour, split) in hours.iter().enumerate() {
            let name = format!("{hour:02}:00");
            bars.add(name.clone(), name, split.clone(), peak_hours[hour]);
        }
        let peak_model = self.analysis.overview.peak_model.as_ref();
        let peak = peak_model.and_then(|model| self.scope.peak_hours(model));
        let legend = peak.map(|peak| charts::legend([("peak".to_owned(), peak)]));
        legend.unwrap_or_default() + &bars.html(&say!("title-hours"))
    }

    fn curves(&self) -> String {
        let curve = |row: &Subtotal| {
            let id = &row.names[0];
            let mut logs = self.analysis.logs.iter();
            let meter = &logs.find(|log| log.header.id == *id)?.summary.meter;
            let started = when(row.first_ms);
            let name = format!("{} · {started} · {}", short_id(id), row.costliest_model());
            (meter.curve.len() > 1).then(|| {
                format!(
                    "<figure><figcaption><b>{}</b> {}</figcaption>{}</figure>",
                    html_text(&self.scope.cost_of(&row.totals)),
                    html_text(&name),
                    charts::context(meter)
                )
            })
        };
        let curves = Vec::from_iter(self.sessions.iter().filter_map(curve).take(CURVES_SHOWN));
        if curves.is_empty() {
            return String::new();
        }
        let mut html = format!(
            "{}<div class=\"grid\">{}</div>",
            charts::marks_legend(),
            curves.concat()
        );
        if curves.len() < self.sessions.len() {
            html += &Block::Aside(say!("cut-curves", shown = curves.len())).html();
        }
        html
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

/// On a phone, other tables keep only their last two figures.
fn with_every_figure(html: &str) -> String {
    format!("<div class=\"every-figure\">{html}</div>")
}

fn blocks(blocks: Vec<Block>) -> String {
    if blocks.is_empty() {
        return String::new();
    }
    let body: String = blocks.iter().map(Block::html).collect();
    format!("<section>{body}</section>\n")
}
