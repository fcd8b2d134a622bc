//! End to end: each test reads the requests that the real DSH sent to the scripted model.

#[cfg(unix)]
mod backbone;
#[cfg(unix)]
mod budgets;
#[cfg(unix)]
mod cache;
mod checkout;
#[cfg(unix)]
mod ci;
#[cfg(unix)]
mod compaction;
#[cfg(unix)]
mod guard;
#[cfg(unix)]
mod ledger;
#[cfg(unix)]
mod lifted;
#[cfg(unix)]
mod model_calls;
#[cfg(unix)]
mod money;
#[cfg(unix)]
mod note;
#[cfg(unix)]
mod offpeak;
#[cfg(unix)]
mod packages;
#[cfg(unix)]
mod panel;
#[cfg(unix)]
mod reasoning;
#[cfg(unix)]
mod save;
#[cfg(unix)]
mod stalls;
#[cfg(unix)]
mod tools;
#[cfg(unix)]
mod trial_tasks;
#[cfg(unix)]
mod trials;
#[cfg(unix)]
mod versions;
#[cfg(unix)]
mod web;
mod without_shell;

use crate::support::dsh::Dsh;
use crate::support::{missing, sh};

#[cfg(unix)]
const FACT: &str = "`sitegen` is not on PATH; `./tools/sitegen` works.";
#[cfg(unix)]
const NUDGE: &str = "Automatic loop check";
const RARE_TOOLS: [&str; 4] = ["create_goal", "get_goal", "update_goal", "workflow"];

/// Past sessions that teach `FACT` and leave the rare tools unused, without the wait for five real ones.
fn give_history(dsh: &Dsh, more_tools: &[&str]) {
    let uses = [
        missing("sitegen --check"),
        sh("./tools/sitegen --check", "site is up to date", 0),
    ];
    dsh.world
        .history_offering(&[&RARE_TOOLS, more_tools].concat(), 5, &uses);
}
