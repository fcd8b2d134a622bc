//! DSH's window has a tab and a chat in place of a terminal, so some things are said in other words there.

use crate::say;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_ENTERED: AtomicBool = AtomicBool::new(false);

/// All that is said from now on is read in the window.
pub fn enter() {
    IS_ENTERED.store(true, Ordering::Relaxed);
}

pub fn is_entered() -> bool {
    IS_ENTERED.load(Ordering::Relaxed)
}

/// Spells each command as the chat takes it.
pub fn plain(text: &str) -> String {
    text.replace(&format!("`{} ", say!("own-command")), "`/te ")
}
