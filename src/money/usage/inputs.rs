//! Follows how much of a session's input each tool brought in, and how often it was sent again.

use crate::config::BYTES_PER_TOKEN;
use serde::{Deserialize, Serialize};

const MAX_CALLERS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Caller {
    pub tool: String,
    /// What a shell ran, if it is a well-known program.
    pub program: Option<String>,
}

/// In tokens, but for `calls`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub caller: Caller,
    pub calls: u64,
    pub sent_first: u64,
    pub sent_again: u64,
    /// In the context now.
    held: u64,
    /// Not sent yet.
    waiting: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    pub results: Vec<Results>,
    /// The last prompt, without its fixed prefix.
    history: u64,
    held_reasoning: u64,
    waiting_reasoning: u64,
    #[serde(skip)]
    last_caller: Option<Caller>,
}

impl Inputs {
    pub fn note_call(&mut self, caller: Option<Caller>) {
        self.last_caller = caller;
    }

    pub fn note_result(&mut self, bytes: u64) {
        let Some(caller) = self.last_caller.take() else {
            return;
        };
        let tokens = bytes / BYTES_PER_TOKEN as u64;
        if let Some(known) = self.results.iter_mut().find(|known| known.caller == caller) {
            known.calls += 1;
            known.waiting += tokens;
        } else if self.results.len() < MAX_CALLERS {
            self.results.push(Results {
                caller,
                calls: 1,
                sent_first: 0,
                sent_again: 0,
                held: 0,
                waiting: tokens,
            });
        }
    }

    fn waiting_tokens(&self) -> u64 {
        self.results.iter().map(|results| results.waiting).sum()
    }

    /// Counts a request with this much history, whose answer has this much reasoning. Gives the old reasoning in it.
    pub fn send(&mut self, history: u64, reasoning: u64) -> u64 {
        let older = history.saturating_sub(self.waiting_tokens());
        // A compaction or pruning is taken to thin out everything alike.
        let kept = (history as f64 / self.history.max(1) as f64).min(1.0);
        for results in &mut self.results {
            results.held = (results.held as f64 * kept) as u64;
            results.sent_again += results.held;
            results.sent_first += results.waiting;
            results.held += std::mem::take(&mut results.waiting);
        }
        // Not every provider takes reasoning back, so it counts only as far as the prompt grew.
        let returned = older
            .saturating_sub(self.history)
            .min(self.waiting_reasoning);
        self.held_reasoning = (self.held_reasoning as f64 * kept) as u64 + returned;
        self.waiting_reasoning = reasoning;
        self.history = history;
        self.held_reasoning
    }
}

#[cfg(test)]
mod tests {
    use super::{Caller, Inputs};

    #[test]
    fn a_result_is_sent_again_until_a_compaction_thins_it_out() {
        let mut inputs = Inputs::default();
        inputs.send(100, 300);
        inputs.note_call(Some(Caller {
            tool: "read".into(),
            program: None,
        }));
        inputs.note_result(4000);
        let old_reasoning = [1400, 2000, 500].map(|history| inputs.send(history, 0));
        let read = &inputs.results[0];
        assert_eq!((read.sent_first, read.sent_again), (1000, 1000 + 250));
        assert_eq!(old_reasoning, [300, 300, 75]);
    }
}
