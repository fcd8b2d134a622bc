//! What a trial changes, and which sessions get the change.

use crate::call::digest;
use crate::config::{GLOBAL_KEYS, Problem, Settings};
use crate::usage::export::without_folder;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    Control,
    Treatment,
}

impl Arm {
    pub const BOTH: [Self; 2] = [Self::Control, Self::Treatment];

    /// A fair coin that always falls the same way for the same words.
    pub fn drawn_by(words: &[&str]) -> Self {
        Self::BOTH[(digest(words) % 2) as usize]
    }

    pub fn name(self) -> &'static str {
        ["control", "treatment"][self as usize]
    }

    pub fn other(self) -> Self {
        match self {
            Self::Control => Self::Treatment,
            Self::Treatment => Self::Control,
        }
    }
}

/// The treatment arm's settings. With none, the treatment is `te` itself, which the control arm goes without.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes(pub BTreeMap<String, String>);

#[derive(Debug, PartialEq)]
pub enum Refusal {
    NotAnAssignment(String),
    Setting(Problem),
    Twice(String),
    /// It is a limit, which holds in both arms, or it changes nothing that a trial measures.
    NotForTrials(String),
    /// Both arms would have this value.
    InForce {
        key: String,
        value: String,
    },
}

impl Changes {
    /// The name of a trial of `te` itself.
    pub const TE: &str = "te";

    /// Reads `KEY=VALUE` words. `in_force` gives a setting's value in the control arm, as it is shown.
    pub fn parse(words: &[String], in_force: impl Fn(&str) -> String) -> Result<Self, Refusal> {
        let mut changes = BTreeMap::new();
        for word in words {
            let (key, text) = word
                .split_once('=')
                .filter(|(_, text)| !text.trim().is_empty())
                .ok_or_else(|| Refusal::NotAnAssignment(word.clone()))?;
            let set = Settings::default().set(key, text);
            let (key, value) = set.map_err(Refusal::Setting)?;
            if !can_be_tried(&key) {
                return Err(Refusal::NotForTrials(key));
            }
            if value == in_force(&key) {
                return Err(Refusal::InForce { key, value });
            }
            if changes.insert(key.clone(), value).is_some() {
                return Err(Refusal::Twice(key));
            }
        }
        Ok(Self(changes))
    }

    /// People who try the same settings get the same name, so their exports add up.
    pub fn name(&self) -> String {
        if self.0.is_empty() {
            return Self::TE.to_owned();
        }
        let word = |(key, value): (&String, &String)| format!("{key}={}", without_folder(value));
        Vec::from_iter(self.0.iter().map(word)).join(" ")
    }
}

fn can_be_tried(key: &str) -> bool {
    let is_unmeasured = ["enabled", "offpeak", "summary"].contains(&key);
    !key.starts_with("budget_") && !GLOBAL_KEYS.contains(&key) && !is_unmeasured
}

/// A trial in daily use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub id: String,
    pub started_ms: i64,
    pub changes: Changes,
    /// The key of the one repository that it is limited to.
    pub repository: Option<String>,
}

impl Trial {
    /// For a new top-level session. `None` if it takes no part.
    pub fn enrol(&self, session: &str, repository: &str, settings: &Settings) -> Option<Enrolment> {
        let is_covered = self.repository.as_ref().is_none_or(|key| key == repository);
        let is_in_shadow = settings.shadow && !self.changes.0.contains_key("shadow");
        (is_covered && settings.enabled && !is_in_shadow).then(|| Enrolment {
            trial: self.id.clone(),
            changes: self.changes.clone(),
            arm: Arm::drawn_by(&[&self.id, session]),
            unit: session.to_owned(),
            task: None,
        })
    }
}

/// A session's place in a trial. Its resumes, forks and subagents have the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enrolment {
    pub trial: String,
    pub changes: Changes,
    pub arm: Arm,
    /// The session that drew the arm, or the attempt at a task. All that they spend counts toward it.
    pub unit: String,
    pub task: Option<TaskAttempt>,
}

/// Where an attempt at a task works, in place of the user's checkout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskAttempt {
    pub copy: PathBuf,
    pub checkout: PathBuf,
}

impl Enrolment {
    pub fn is_held_out(&self) -> bool {
        self.arm == Arm::Control && self.changes.0.is_empty()
    }

    pub fn lay_over(&self, settings: &mut Settings) {
        if self.arm == Arm::Control {
            return;
        }
        for (key, value) in self.changes.0.iter().filter(|(key, _)| can_be_tried(key)) {
            // It was valid when the trial began. One that a later `te` does not know is passed over.
            let _ = settings.set(key, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Changes, Refusal> {
        let words = Vec::from_iter(line.split_whitespace().map(String::from));
        Changes::parse(&words, |_| "auto".to_owned())
    }

    #[test]
    fn the_same_settings_have_one_name_and_it_holds_no_path() {
        for (line, name) in [
            ("", "te"),
            ("Effort=LOW compact-at=150k", "compact_at=150000 effort=low"),
            ("subagent_model=/home/a/m.gguf", "subagent_model=m.gguf"),
        ] {
            assert_eq!(parse(line).unwrap().name(), name);
        }
    }

    #[test]
    fn what_no_trial_could_show_is_refused() {
        let in_force = Refusal::InForce {
            key: "compact_at".into(),
            value: "auto".into(),
        };
        for (line, refusal) in [
            ("effort", Refusal::NotAnAssignment("effort".into())),
            ("effort=", Refusal::NotAnAssignment("effort=".into())),
            ("effort=low effort=max", Refusal::Twice("effort".into())),
            ("turnBudget=1", Refusal::Setting(unknown("turnBudget"))),
            ("budget_turn=9", Refusal::NotForTrials("budget_turn".into())),
            ("offpeak=wait", Refusal::NotForTrials("offpeak".into())),
            ("compact_at=on", in_force),
        ] {
            assert_eq!(parse(line), Err(refusal), "{line}");
        }
    }

    fn unknown(key: &str) -> Problem {
        Settings::default().set(key, "1").unwrap_err()
    }

    #[test]
    fn about_half_of_the_sessions_get_each_arm() {
        let draw = |number: u32| Arm::drawn_by(&["trial", &format!("session-{number}")]);
        let treated = (0..2000).map(draw).filter(|arm| *arm == Arm::Treatment);
        assert!((930..1070).contains(&treated.count()));
    }
}
