//! `te doctor`

mod host;
mod install;
mod state;

use crate::cli::context::Context;
use crate::cli::output::{GREEN, RED, YELLOW};
use crate::usage::counted;
use anyhow::Result;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Ok,
    Warning,
    Problem,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    level: Level,
    detail: String,
    remedy: Option<String>,
}

impl Check {
    fn ok(name: &'static str, detail: impl Into<String>) -> Self {
        Self {
            name,
            level: Level::Ok,
            detail: detail.into(),
            remedy: None,
        }
    }

    fn warning(name: &'static str, detail: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            name,
            level: Level::Warning,
            detail: detail.into(),
            remedy: Some(remedy.into()),
        }
    }

    fn problem(name: &'static str, detail: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            level: Level::Problem,
            ..Self::warning(name, detail, remedy)
        }
    }
}

pub fn run(context: &mut Context) -> Result<()> {
    let (state, index) = state::checks(context)?;
    let mut checks = host::checks(&context.env, &index);
    checks.extend(state);
    let count = |level: Level| checks.iter().filter(|check| check.level == level).count();
    let (problems, warnings, out) = (
        count(Level::Problem),
        count(Level::Warning),
        &mut *context.out,
    );
    out.failed = problems > 0;
    if context.json {
        return out
            .json(&serde_json::json!({ "version": env!("CARGO_PKG_VERSION"), "ok": problems == 0, "checks": checks }));
    }
    let verdict = if problems + warnings == 0 {
        "all is well".to_owned()
    } else {
        format!(
            "{}, {}",
            counted(problems, "problem"),
            counted(warnings, "warning")
        )
    };
    out.heading(format!("te {}: {verdict}.", env!("CARGO_PKG_VERSION")));
    for Check {
        name,
        level,
        detail,
        remedy,
    } in &checks
    {
        let (style, mark) = [(GREEN, "ok"), (YELLOW, "warning"), (RED, "problem")][*level as usize];
        out.styled(style, &format!("  {mark:9}"), &format!("{name:10}{detail}"));
        remedy
            .iter()
            .for_each(|remedy| out.line(format!("{:21}{remedy}", "")));
    }
    Ok(())
}
