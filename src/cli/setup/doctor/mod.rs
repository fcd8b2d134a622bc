//! `te doctor`

mod check;
mod host;
mod install;
mod probe;
mod state;

use crate::cli::context::Context;
use crate::cli::output::{GREEN, RED, YELLOW, padded};
use crate::say;
use anyhow::Result;
use check::Level;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LEVEL_WIDTH: usize = 9;
const NAME_WIDTH: usize = 10;

pub fn run(context: &mut Context) -> Result<()> {
    let (state, index) = state::checks(context)?;
    let mut checks = host::checks(&context.env, &index);
    checks.extend(state);
    let count = |level: Level| checks.iter().filter(|check| check.level == level).count();
    let problems = count(Level::Problem);
    let warnings = count(Level::Warning);
    let out = &mut *context.out;
    out.failed = problems > 0;
    if context.json {
        return out.json(
            &serde_json::json!({ "version": VERSION, "ok": problems == 0, "checks": checks }),
        );
    }
    out.heading(if problems + warnings == 0 {
        say!("doctor-well", version = VERSION)
    } else {
        say!(
            "doctor-unwell",
            version = VERSION,
            problems = problems,
            warnings = warnings
        )
    });
    for check in &checks {
        let (style, level) = match check.level {
            Level::Ok => (GREEN, say!("doctor-ok")),
            Level::Warning => (YELLOW, say!("label-warning")),
            Level::Problem => (RED, say!("doctor-problem")),
        };
        let level = format!("  {}", padded(&level, LEVEL_WIDTH));
        let name = padded(&say!("doctor-name", name = check.name), NAME_WIDTH);
        out.styled(style, &level, &(name + &check.detail));
        if let Some(remedy) = &check.remedy {
            out.line(" ".repeat(2 + LEVEL_WIDTH + NAME_WIDTH) + remedy);
        }
    }
    Ok(())
}
