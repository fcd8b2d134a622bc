//! `/te …` inside DSH: the same commands, from one line of text.

use super::Cli;
use super::context::Context;
use super::money::scope::{self, Scope};
use super::output::{Output, when};
use super::status::deed;
use crate::usage::{counted, short_count};
use anyhow::{Context as _, Result};
use clap::Parser;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long)]
    session: String,
    #[arg(default_value = "")]
    line: String,
}

pub fn run(args: &Args, cwd: Option<PathBuf>, out: &mut Output) -> Result<()> {
    let words = words(&args.line).context("a quote is not closed")?;
    match Cli::try_parse_from(["/te".to_owned()].into_iter().chain(words)) {
        Ok(cli) => super::run(
            Cli {
                cwd: cli.cwd.or(cwd),
                ..cli
            },
            Some(&args.session),
            out,
        ),
        Err(help) => {
            help.render()
                .to_string()
                .lines()
                .for_each(|line| out.line(line));
            out.failed = help.use_stderr();
            Ok(())
        }
    }
}

/// A chat is no shell: a backslash is itself, and the text of a fact is taken as typed.
fn words(line: &str) -> Option<Vec<String>> {
    let mut typed = line.split_whitespace();
    if let (Some(command @ ("facts" | "microskills")), Some("add")) = (typed.next(), typed.next())
        && !matches!(typed.clone().collect::<Vec<_>>()[..], ["--help" | "-h"])
    {
        let text = typed.collect::<Vec<_>>().join(" ");
        let unquoted = ['"', '\''].iter().find_map(|quote| {
            text.strip_prefix(*quote)?
                .strip_suffix(*quote)
                .filter(|inside| !inside.contains(*quote))
        });
        return Some(
            [command, "add", "--", unquoted.unwrap_or(&text)]
                .map(String::from)
                .into(),
        );
    }
    shlex::split(&line.replace('\\', "\\\\"))
}

/// Bare `/te`.
pub fn this_session(context: &mut Context) -> Result<()> {
    let id = context.session.unwrap_or_default();
    let mut scope = Scope::new(&scope::Args::default(), context)?;
    scope.session = Some(id.to_owned());
    let totals = scope.totals();
    let store = &context.env.store;
    let mut changes = store.session(id).load_or_default()?.happenings.0;
    // Its subagents' loops are only in the repository's list.
    let mut loops = store
        .activity(&context.repository()?.key)
        .load_or_default()?
        .loops
        .0;
    loops.retain(|found| found.session == id && !changes.contains(found));
    changes.extend(loops);
    changes.sort_by_key(|change| change.time_ms);
    let out = &mut *context.out;
    if context.json {
        return out.json(&json!({ "usage": totals.to_json(), "changes": changes }));
    }
    let acts = changes.iter().filter(|change| !change.shadow).count();
    let changed = if acts == 0 {
        "te changed nothing".to_owned()
    } else {
        format!("te acted {}", counted(acts, "time"))
    };
    out.heading(format!(
        "{} in this session; {changed}.",
        scope.bill_of(&totals)
    ));
    let [input, cached, output] = [
        totals.tokens.miss + totals.tokens.write,
        totals.tokens.hit,
        totals.tokens.output,
    ]
    .map(|count| short_count(count as f64));
    out.line(format!(
        "Tokens, with subagents: {input} input, {cached} cached, {output} output."
    ));
    if !changes.is_empty() {
        out.table(
            &["when", "what", ""],
            changes
                .iter()
                .map(|change| vec![when(change.time_ms), deed(change), change.text.clone()]),
        );
    }
    out.line("More: /te why, /te facts, /te tools, /te help");
    Ok(())
}
