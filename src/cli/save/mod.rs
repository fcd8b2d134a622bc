//! `te save`

mod edits;
mod offer;
mod since;
mod situation;

pub use offer::{offer, take, undo};
pub use situation::Situation;

use super::compactions::saved;
use super::context::Context;
use super::money::figures::{list, percent};
use super::money::plan::{self as words, StepWords};
use super::output::Consent;
use crate::config::typed;
use crate::money::usage::Cost;
use crate::report::plan::Step;
use crate::report::savings::Savings;
use crate::say;
use anyhow::{Result, ensure};
use serde_json::json;
use std::io::{IsTerminal, Write};

#[derive(clap::Args)]
pub struct Args {
    /// The numbers or names of the steps to take, or `all`. `undo` puts back every step, or those whose names follow it
    #[arg(value_name = "STEP")]
    steps: Vec<String>,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    ensure!(context.named_repository.is_none(), say!("save-is-global"));
    let typed = words_in(&args.steps.join(" "));
    if let Some(("undo", names)) = typed
        .split_first()
        .map(|(first, rest)| (first.as_str(), rest))
    {
        let done = edits::undo(names, context)?;
        return context.done(&done);
    }
    let mut situation = Situation::of(context)?;
    let all_steps = situation.plan.steps.len();
    if context.session.is_some() {
        // DSH uploads what `/te` prints, and a step by hand can name what another repository holds.
        let steps = &mut situation.plan.steps;
        steps.retain(Step::has_settings);
        situation.plan.overrides.clear();
    }
    let chosen = if typed.is_empty() {
        show(&situation, all_steps - situation.plan.steps.len(), context)?;
        pick(&situation, context)?
    } else {
        let chosen = situation.choose(&typed)?;
        if chosen.is_empty() {
            return context.done(&say!("save-nothing-to-take"));
        }
        let settings = chosen.iter().flat_map(|step| words::settings(&step.change));
        args.consent
            .ask(&say!("save-ask", settings = list(settings)))?;
        chosen
    };
    if chosen.is_empty() {
        return Ok(());
    }
    let done = edits::with_obstacle(edits::take(&chosen, context)?, &context.env);
    context.done(&done)
}

fn words_in(line: &str) -> Vec<String> {
    let line = typed::normal(line).to_lowercase();
    let words = line.split(|c: char| c == ',' || c.is_whitespace());
    words
        .filter(|word| !word.is_empty())
        .map(|word| if word == "全部" { "all" } else { word })
        .map(String::from)
        .collect()
}

/// Asks a person at a terminal, until the answer can be followed.
fn pick<'a>(situation: &'a Situation, context: &mut Context) -> Result<Vec<&'a Step>> {
    let is_terminal = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    let can_ask = is_terminal && !context.json && context.session.is_none();
    if !can_ask || !situation.plan.has_settings() {
        return Ok(Vec::new());
    }
    std::mem::take(context.out).finish(Ok(()));
    loop {
        write!(std::io::stderr(), "\n{} ", say!("save-pick"))?;
        let mut answer = String::new();
        std::io::stdin().read_line(&mut answer)?;
        match situation.choose(&words_in(&answer)) {
            Ok(chosen) => return Ok(chosen),
            Err(error) => writeln!(
                std::io::stderr(),
                "{}",
                crate::call::safe::printable(&error.to_string())
            )?,
        }
    }
}

fn show(situation: &Situation, left_out: usize, context: &mut Context) -> Result<()> {
    let Situation { scope, plan, logs } = situation;
    let savings = Savings::of(scope, &context.env);
    let since = since::Since::of(&plan.taken, scope, logs);
    let out = &mut *context.out;
    if context.json {
        let mut json = words::to_json(plan, scope);
        json["saved_by_te"] = json!(savings.as_ref().map(Savings::to_json));
        json["taken"] = json!(since.as_ref().map(since::Since::to_json));
        return out.json(&json);
    }
    if left_out == 0 || !plan.steps.is_empty() {
        out.heading(words::headline(plan, scope));
    }
    if left_out > 0 {
        out.line(say!("save-left-out", count = left_out));
    }
    savings
        .iter()
        .for_each(|savings| out.line(saved(savings, scope)));
    let mut in_all = Cost::default();
    let mut rows = Vec::new();
    let mut bases = Vec::new();
    for (number, step) in (1..).zip(&plan.steps) {
        let words = StepWords::of(&step.change, plan, scope);
        in_all += step.saving;
        bases.push(format!("{number}  {}", words.basis_of(step)));
        rows.push(vec![
            number.to_string(),
            words.title,
            scope.money(step.saving).to_string(),
            percent(plan.share(in_all)),
            words.risk,
        ]);
    }
    if !rows.is_empty() {
        let columns = [
            ">".to_owned(),
            String::new(),
            say!("save-column-saves") + ">",
            say!("save-column-in-all") + ">",
            say!("save-column-risk"),
        ];
        out.line("");
        out.table(&columns, rows);
        out.line("");
        out.line(say!("save-bases"));
        out.indented(&bases.join("\n"));
    }
    let mut notes = words::notes(plan, scope);
    notes.extend(plan.has_settings().then(|| say!("save-how")));
    if !notes.is_empty() {
        out.line("");
        notes.iter().for_each(|note| out.line(note));
    }
    if let Some(since) = since {
        out.heading(since.heading());
        since.lines(scope).iter().for_each(|line| out.line(line));
    }
    Ok(())
}
