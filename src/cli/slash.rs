//! `/te …` inside DSH: the same commands, from one line of text.

use super::Cli;
use super::output::Output;
use crate::say;
use anyhow::{Context as _, Result};
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long)]
    session: String,
    #[arg(default_value = "")]
    line: String,
}

pub fn run(args: &Args, cwd: Option<PathBuf>, out: &mut Output) -> Result<()> {
    crate::wording::window::enter();
    let words = words(&args.line).with_context(|| say!("quote-not-closed"))?;
    let words = ["/te".to_owned()].into_iter().chain(words);
    match super::help::parse(&words.map(OsString::from).collect::<Vec<_>>()) {
        Ok(cli) => super::run(
            Cli {
                cwd: cli.cwd.or(cwd),
                ..cli
            },
            Some(&args.session),
            out,
        ),
        Err(help) => {
            help.plain().lines().for_each(|line| out.line(line));
            out.failed = help.is_error;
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
