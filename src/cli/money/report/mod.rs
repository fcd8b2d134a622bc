//! `te report`

mod charts;

use super::analysis::Analysis;
use super::scope::{self, Scope, caveats};
use super::usage::{By, rows};
use super::why;
use crate::cli::context::Context;
use crate::cli::output::{short_id, when};
use crate::store::file::{self, Durability};
use anyhow::{Result, ensure};
use html_escape::encode_safe as escape;
use std::path::PathBuf;

const SESSIONS_SHOWN: usize = 4;
const START: &str = "<!doctype html>\n<meta name=\"generator\" content=\"te\">";

#[derive(clap::Args)]
pub struct Args {
    /// Where to write it [default: te-report.html in te's state folder]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    scope: scope::Args,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let path = args
        .out
        .as_ref()
        .map_or(context.env.store.report(), |out| context.cwd.join(out));
    if let Some(folder) = path.parent().filter(|_| args.out.is_some()) {
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    }
    let is_free = file::read(&path)
        .is_ok_and(|old| old.is_none_or(|old| old.is_empty() || old.starts_with(START.as_bytes())));
    ensure!(
        is_free,
        "{} exists and is not one of te's reports; choose another --out",
        path.display()
    );
    let scope = Scope::new(&args.scope, context)?;
    let analysis = Analysis::of(&scope, &context.env);
    file::write(
        &path,
        page(&analysis, &scope, context.env.now_ms).as_bytes(),
        Durability::Synced,
    )?;
    if context.json {
        let mut figures = analysis.to_json();
        figures["path"] = path.to_string_lossy().into();
        return context.out.json(&figures);
    }
    context.done(&format!("Wrote {}", path.display()))
}

fn page(analysis: &Analysis, scope: &Scope, now_ms: i64) -> String {
    let section = |title: &str, body: String| {
        if body.is_empty() {
            body
        } else {
            format!("<section><h2>{title}</h2>{body}</section>\n")
        }
    };
    let advice: String = analysis
        .advice
        .iter()
        .map(|advice| {
            format!(
                "<li>{}<code>{}</code></li>",
                escape(&why::advice_text(advice, scope)),
                escape(&advice.command)
            )
        })
        .collect();
    let advice = if advice.is_empty() {
        format!("<p>{}</p>", why::no_advice(analysis))
    } else {
        format!("<ol>{advice}</ol>")
    };
    let sections = [
        section(
            "Spending by day",
            charts::days(&rows(scope, By::Day), scope),
        ),
        section("What it was spent on", charts::split(analysis, scope)),
        section("What to do", advice),
        section(
            "Context size in the costliest sessions",
            sessions(analysis, scope),
        ),
        section("Large cache misses", misses(analysis, scope)),
    ];
    let notes = [why::SPLIT_NOTE.to_owned()]
        .into_iter()
        .chain(caveats(&analysis.totals))
        .chain([format!("Written {}.", when(now_ms))]);
    let notes: String = notes
        .map(|note| format!("<p>{}</p>", escape(&note)))
        .collect();
    format!(
        "{START}\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>Where the money went</title><style>{}</style>\n\
         <main><h1>Where the money went</h1><p class=\"lead\">{}.</p>\n{}<footer>{notes}</footer></main></html>\n",
        include_str!("style.css"),
        escape(&why::headline(analysis, scope)),
        sections.concat()
    )
}

fn sessions(analysis: &Analysis, scope: &Scope) -> String {
    let rows = rows(scope, By::Session);
    let figures = rows.iter().filter_map(|row| {
        let meter = &analysis
            .logs
            .iter()
            .find(|log| log.header.id == row.name)?
            .summary
            .meter;
        let (cost, name) = (
            scope.cost_of(&row.totals),
            format!("{}, {}", row.repository, short_id(&row.name)),
        );
        (meter.curve.len() > 1).then(|| {
            format!(
                "<figure><figcaption><b>{cost}</b> {}</figcaption>{}</figure>",
                escape(&name),
                charts::context(meter)
            )
        })
    });
    let figures: String = figures.take(SESSIONS_SHOWN).collect();
    let legend = "<p class=\"legend\"><span><i class=\"miss\"></i>cache miss</span><span><i class=\"nudge\"></i>nudge</span></p>";
    if figures.is_empty() {
        figures
    } else {
        format!("{legend}<div class=\"grid\">{figures}</div>")
    }
}

fn misses(analysis: &Analysis, scope: &Scope) -> String {
    let row = |tag: &str, cells: Vec<String>| {
        format!(
            "<tr>{}</tr>",
            cells
                .iter()
                .map(|cell| format!("<{tag}>{}</{tag}>", escape(cell)))
                .collect::<String>()
        )
    };
    let body: String = analysis
        .misses
        .iter()
        .take(why::MISSES_SHOWN)
        .map(|miss| row("td", why::miss_cells(miss, scope)))
        .collect();
    let head = row(
        "th",
        why::MISS_COLUMNS
            .iter()
            .map(|name| name.trim_end_matches('>').to_owned())
            .collect(),
    );
    if body.is_empty() {
        body
    } else {
        format!("<table>{head}{body}</table>")
    }
}
