//! Words and tables for one trial.

use crate::cli::money::document::{Block, Table};
use crate::cli::output::when;
use crate::config::{Currency, Money, Tried};
use crate::money::trial::{ALIKE_WITHIN, Changes, Comparison, Figure, TaskRun, Verdict};
use crate::say;
use std::collections::BTreeMap;

const NOTHING: &str = "-";

#[derive(Clone, Copy)]
enum Measure {
    Cost(Currency),
    Count,
    Rate,
}

impl Measure {
    fn value(self, value: Option<f64>) -> String {
        match (self, value) {
            (_, None) => NOTHING.to_owned(),
            (Self::Cost(currency), Some(cost)) => Money(cost, currency).to_string(),
            (Self::Count, Some(count)) => format!("{count:.1}"),
            (Self::Rate, Some(rate)) => percent(rate),
        }
    }

    fn change(self, change: f64) -> String {
        // Adding 0 turns -0 into 0.
        let hundredths = format!("{:+}", (100.0 * change).round() + 0.0);
        match self {
            Self::Rate => say!("trial-points", points = hundredths),
            _ => hundredths + "%",
        }
    }

    /// The change and its interval. A change is never shown without one.
    fn measured(self, figure: &Figure) -> [String; 2] {
        let Some((change, [low, high])) = figure.change.zip(figure.interval) else {
            return [NOTHING.to_owned(), say!("trial-too-few")];
        };
        let low = self.change(low);
        let interval = say!("trial-between", low = low, high = self.change(high));
        [self.change(change), interval]
    }

    fn row(self, label: String, figure: &Figure) -> Vec<String> {
        let mut row = vec![label];
        row.extend([figure.control, figure.treatment].map(|value| self.value(value)));
        row.extend(self.measured(figure));
        row
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// The control's, and the treatment's.
pub fn arm_names(name: &str) -> [String; 2] {
    if name == Changes::TE {
        [say!("trial-without-te"), say!("trial-with-te")]
    } else {
        [say!("trial-as-set"), name.to_owned()]
    }
}

fn table_of_arms(name: &str) -> Table {
    let measured = [say!("trial-change"), say!("trial-interval")];
    Table::new([String::new()], arm_names(name).into_iter().chain(measured))
}

fn counts(label: String, counts: [impl ToString; 2]) -> Vec<String> {
    let mut row = vec![label];
    row.extend(counts.map(|count| count.to_string()));
    row.extend([String::new(), String::new()]);
    row
}

/// For a figure whose interval leaves out 0.
fn finding(label: String, measure: Measure, figure: &Figure) -> Option<String> {
    let [change, interval] = measure.measured(figure);
    (figure.is_lower() || figure.is_higher()).then(|| {
        say!(
            "trial-finding",
            what = label,
            change = change,
            interval = interval
        )
    })
}

/// The verdict comes first.
pub fn daily(name: &str, all: &Comparison, verdict: String, currency: Currency) -> Vec<Block> {
    let cost = Measure::Cost(currency);
    let decisive = [
        (say!("trial-typical"), cost, &all.typical_session),
        (say!("trial-per-session"), cost, &all.cost_per_session),
    ];
    let signs = [
        (say!("trial-failing"), Measure::Rate, &all.failing_turns),
        (
            say!("trial-interrupted"),
            Measure::Rate,
            &all.interrupted_turns,
        ),
        (say!("trial-looped"), Measure::Rate, &all.looped_turns),
        (say!("trial-steps"), Measure::Count, &all.steps_per_prompt),
    ];
    let per_prompt = [(say!("trial-per-prompt"), cost, &all.cost_per_prompt)];

    let mut sentences = vec![verdict];
    if all.never_in_play && all.verdict != Verdict::NeverInPlay {
        sentences.push(never_in_play(name));
    }
    if all.verdict != Verdict::Unpriced {
        let measures = decisive.iter().chain(&signs);
        let found = measures
            .filter_map(|(label, measure, figure)| finding(label.clone(), *measure, figure));
        sentences.extend(found);
    }
    let mut blocks = vec![Block::Line(sentences.join(" "))];
    if all.sessions != [0, 0] {
        let mut rows = vec![
            counts(say!("trial-sessions"), all.sessions),
            counts(say!("trial-prompts"), all.prompts),
        ];
        let measures = decisive.into_iter().chain(per_prompt).chain(signs);
        rows.extend(measures.map(|(label, measure, figure)| measure.row(label, figure)));
        blocks.push(table_of_arms(name).with(rows));
    }
    blocks
}

fn never_in_play(name: &str) -> String {
    let changes = Changes::named(name);
    let reasons = [
        (Tried::Facts, say!("trial-idle-facts")),
        (Tried::Tools, say!("trial-idle-tools")),
        (Tried::Guard, say!("trial-idle-guard")),
        (Tried::Judge, say!("trial-idle-judge")),
        (Tried::Compaction, say!("trial-idle-compaction")),
        (Tried::Route, say!("trial-idle-route")),
    ];
    let mut sentences = vec![say!("trial-never-in-play", name = name)];
    let own = reasons.into_iter().filter(|(it, _)| changes.varies(*it));
    sentences.extend(own.map(|(_, reason)| reason));
    sentences.join(" ")
}

pub fn verdict(name: &str, verdict: Verdict, is_from_point: bool) -> String {
    match verdict {
        Verdict::TooEarly {
            more_sessions,
            to_show_saving,
        } => say!(
            "trial-too-early",
            more = more_sessions,
            long = is_from_point,
            saving = percent(to_show_saving)
        ),
        Verdict::Cheaper => say!("trial-cheaper", name = name, long = is_from_point),
        Verdict::Dearer => say!("trial-dearer", name = name, long = is_from_point),
        Verdict::NeverInPlay => never_in_play(name),
        Verdict::Mixed => say!("trial-mixed", name = name),
        Verdict::Alike => say!("trial-alike", name = name, within = percent(ALIKE_WITHIN)),
        Verdict::Unpriced => say!("trial-unpriced"),
    }
}

pub fn daily_notes(all: &Comparison, is_from_point: bool) -> Block {
    let mut notes = Vec::new();
    if is_from_point {
        notes.push(say!("trial-from-point", count = all.short));
    }
    if all.left_out > 0 {
        notes.push(say!("trial-left-out", count = all.left_out));
    }
    if all.untreated > 0 {
        notes.push(say!("trial-untreated", count = all.untreated));
    }
    notes.push(say!("trial-method"));
    Block::Notes(notes)
}

pub fn users(users: &BTreeMap<&str, Comparison>) -> [Block; 2] {
    let row = |(user, own): (&&str, &Comparison)| {
        let [control, treatment] = own.sessions;
        let mut row = vec![(*user).to_owned(), format!("{control} + {treatment}")];
        row.extend(Measure::Count.measured(&own.typical_session));
        row.extend(Measure::Rate.measured(&own.failing_turns));
        row
    };
    let figures = [
        say!("trial-sessions"),
        say!("trial-typical"),
        say!("trial-interval"),
        say!("trial-failing"),
        say!("trial-interval"),
    ];
    let table = Table::new([say!("trial-user")], figures);
    [
        Block::Heading(say!("trial-by-user")),
        table.with(users.iter().map(row)),
    ]
}

/// It starts with a heading and the verdict.
pub fn tasks(run: &TaskRun, currency: Currency) -> Vec<Block> {
    let name = run.changes.name();
    let all = run.paired(None, currency);
    let measures = [
        (
            say!("trial-per-run"),
            Measure::Cost(currency),
            &all.cost_per_run,
        ),
        (say!("trial-pass-rate"), Measure::Rate, &all.pass_rate),
    ];
    let sentence = |(label, measure, figure): &(String, Measure, &Figure)| {
        finding(label.clone(), *measure, figure).unwrap_or_else(|| say!("trial-open", what = label))
    };
    let verdict = match run.left().len() {
        0 if run.never_in_play() => never_in_play(&name),
        0 => measures.each_ref().map(sentence).join(" "),
        left => say!("trial-unfinished", count = left),
    };
    let mut rows = vec![counts(say!("trial-runs"), [all.pairs; 2])];
    rows.extend(measures.map(|(label, measure, figure)| measure.row(label, figure)));
    let title = say!(
        "trial-title-tasks",
        name = name,
        count = run.names.len(),
        commit = short_commit(&run.commit),
        from = when(run.started_ms)
    );
    vec![
        Block::Heading(title),
        Block::Line(verdict),
        table_of_arms(&name).with(rows),
        Block::Line(String::new()),
        each_task(run, currency),
        Block::Notes(vec![say!("trial-method-tasks")]),
    ]
}

fn each_task(run: &TaskRun, currency: Currency) -> Block {
    let row = |(index, name): (usize, &String)| {
        let own = run.paired(Some(index), currency);
        let cell = |cost, rate: Option<f64>| {
            let passes = rate.unwrap_or(0.0) * own.pairs as f64;
            let cost = Measure::Cost(currency).value(cost);
            say!(
                "trial-task-cell",
                cost = cost,
                passes = passes.round() as u64,
                runs = own.pairs
            )
        };
        vec![
            name.clone(),
            cell(own.cost_per_run.control, own.pass_rate.control),
            cell(own.cost_per_run.treatment, own.pass_rate.treatment),
        ]
    };
    let table = Table::new([say!("trial-task")], arm_names(&run.changes.name()));
    table.with(run.names.iter().enumerate().map(row))
}

pub fn short_commit(commit: &str) -> String {
    commit.chars().take(10).collect()
}
