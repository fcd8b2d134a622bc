//! What a trial changes, and which sessions get the change.

use crate::call::digest;
use crate::config::{CompactAt, Problem, Settings, Tried, typed};
use crate::money::usage::export::without_folder;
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
    /// It would vary the distiller, which learns for both arms at once.
    Distiller(String),
    /// Both arms would have this value.
    InForce {
        key: String,
        value: String,
    },
}

impl Changes {
    /// The name of a trial of `te` itself.
    pub const TE: &str = "te";

    /// Reads `KEY=VALUE` words, to be tried against the control arm's settings.
    pub fn parse(words: &[String], control: &Settings) -> Result<Self, Refusal> {
        let mut treatment = control.clone();
        let mut changes = BTreeMap::new();
        for word in words {
            let (key, text) = typed::pair(word)
                .filter(|(_, text)| !text.trim().is_empty())
                .ok_or_else(|| Refusal::NotAnAssignment(word.clone()))?;
            let (key, value) = treatment.set(key, text).map_err(Refusal::Setting)?;
            match Tried::of(&key) {
                Tried::Never => return Err(Refusal::NotForTrials(key)),
                Tried::Distiller => return Err(Refusal::Distiller(key)),
                _ => {}
            }
            if control.show(&key).as_ref() == Some(&value) {
                return Err(Refusal::InForce { key, value });
            }
            if changes.insert(key.clone(), value).is_some() {
                return Err(Refusal::Twice(key));
            }
        }
        if treatment.microskills.has_distiller() && !control.microskills.has_distiller() {
            return Err(Refusal::Distiller("microskills".to_owned()));
        }
        // Without the judge, all of `te`'s own calls are the distiller's.
        if treatment.paid_model != control.paid_model && !treatment.loopguard_judge {
            return Err(Refusal::Distiller("paid_model".to_owned()));
        }
        Ok(Self(changes))
    }

    /// From `name`.
    pub fn named(name: &str) -> Self {
        let pairs = name.split(' ').filter_map(|word| word.split_once('='));
        Self(
            pairs
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
        )
    }

    pub fn varies(&self, subject: Tried) -> bool {
        self.0.keys().any(|key| Tried::of(key) == subject)
    }

    /// Only such a trial can leave out all that comes before a compaction.
    pub fn is_of_compaction(&self) -> bool {
        self.0.len() == 1 && self.varies(Tried::Compaction)
    }

    /// The setting in each arm, for a trial of compaction.
    pub fn compact_at(&self, control: &Settings) -> Option<[CompactAt; 2]> {
        let mut treatment = control.clone();
        self.lay_over(&mut treatment);
        self.is_of_compaction()
            .then_some([control.compact_at, treatment.compact_at])
    }

    /// For a new session. Not all that `te` does leaves a record, and nothing shows what a route of `off` replaced.
    pub fn has_acted_at_first(&self) -> Option<bool> {
        let can_tell = |(key, value): (&String, &String)| match Tried::of(key) {
            Tried::Everything => false,
            Tried::Route => value != "off",
            _ => true,
        };
        (!self.0.is_empty() && self.0.iter().all(can_tell)).then_some(false)
    }

    fn lay_over(&self, settings: &mut Settings) {
        for (key, value) in self
            .0
            .iter()
            .filter(|(key, _)| Tried::of(key) != Tried::Never)
        {
            // It was valid when the trial began. One that a later `te` does not know is passed over.
            let _ = settings.set(key, value);
        }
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
            has_acted: self.changes.has_acted_at_first(),
            compact_at: self.changes.compact_at(settings),
            point_ms: None,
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
    /// As in `InPlay`.
    #[serde(default)]
    pub has_acted: Option<bool>,
    /// In each arm, for a trial of compaction in daily use.
    #[serde(default)]
    pub compact_at: Option<[CompactAt; 2]>,
    /// When its context was first large enough for either. The fold finds it.
    #[serde(default)]
    pub point_ms: Option<i64>,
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
        if self.arm == Arm::Treatment {
            self.changes.lay_over(settings);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Changes, Refusal> {
        let words = Vec::from_iter(line.split_whitespace().map(String::from));
        Changes::parse(&words, &Settings::default())
    }

    #[test]
    fn the_same_settings_have_one_name_and_it_holds_no_path() {
        for (line, name) in [
            ("", "te"),
            ("model＝deepseek-flash", "model=deepseek-flash"),
            (
                "paid_model=a loopguard_judge=on",
                "loopguard_judge=on paid_model=a",
            ),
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
            (
                "microskills=distiller",
                Refusal::Distiller("microskills".into()),
            ),
            ("paid_model=small", Refusal::Distiller("paid_model".into())),
            (
                "microskills_propose_every=1",
                Refusal::Distiller("microskills_propose_every".into()),
            ),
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
