//! The one place that decides whether an effect is applied. Mechanisms do not ask, and budgets do not come here.

use crate::config::{Loopguard, Settings, Toolprune};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mechanism {
    Facts,
    Tools,
    Guard,
    Compaction,
    Waiting,
    Routing,
}

#[derive(Clone, Copy, Debug)]
pub struct Gate {
    is_on: bool,
    is_shadow: bool,
    tools_in_shadow: bool,
    guard_in_shadow: bool,
    compaction_in_shadow: bool,
}

impl Gate {
    /// For a replay, which shows all that would have been done.
    pub const OPEN: Self = Self {
        is_on: true,
        is_shadow: false,
        tools_in_shadow: false,
        guard_in_shadow: false,
        compaction_in_shadow: false,
    };

    /// For a replay's step before which the log has no compaction of `te`'s.
    pub const WITHOUT_COMPACTION: Self = Self {
        compaction_in_shadow: true,
        ..Self::OPEN
    };

    /// For a session that a trial holds `te` out of.
    pub const CLOSED: Self = Self {
        is_on: false,
        ..Self::OPEN
    };

    pub fn of(settings: &Settings) -> Self {
        Self {
            is_on: settings.enabled,
            is_shadow: settings.shadow,
            tools_in_shadow: settings.toolprune == Toolprune::Shadow,
            guard_in_shadow: settings.loopguard == Loopguard::Shadow,
            compaction_in_shadow: false,
        }
    }

    /// While it is off, nothing is even decided.
    pub fn is_on(self) -> bool {
        self.is_on
    }

    /// What is not applied is still recorded.
    pub fn applies(self, mechanism: Mechanism) -> bool {
        let is_own_shadow = match mechanism {
            Mechanism::Tools => self.tools_in_shadow,
            Mechanism::Guard => self.guard_in_shadow,
            Mechanism::Compaction => self.compaction_in_shadow,
            Mechanism::Facts | Mechanism::Waiting | Mechanism::Routing => false,
        };
        self.is_on && !self.is_shadow && !is_own_shadow
    }
}

#[cfg(test)]
mod tests {
    use super::Mechanism::{Compaction, Facts, Guard, Tools};
    use super::*;

    #[test]
    fn each_switch_closes_its_own_mechanisms() {
        let table = [
            ("enabled", "on", [true; 4]),
            ("enabled", "off", [false; 4]),
            ("shadow", "on", [false; 4]),
            ("toolprune", "shadow", [true, false, true, true]),
            ("loopguard", "shadow", [true, true, false, true]),
        ];
        for (key, value, expected) in table {
            let mut settings = Settings::default();
            settings.set(key, value).unwrap();
            let gate = Gate::of(&settings);
            assert_eq!(
                [Facts, Tools, Guard, Compaction].map(|mechanism| gate.applies(mechanism)),
                expected
            );
        }
    }
}
