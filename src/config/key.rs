//! What each setting's row says about it. No column has a default, so a new setting must answer them all.

use super::{KEYS, Limit, THRESHOLD_PREFIX};

pub struct Key {
    pub name: &'static str,
    pub default: &'static str,
    /// The id of the message that says what may be typed.
    pub expects: &'static str,
    pub listed: Listed,
    pub holds: Holds,
    pub tried: Tried,
    pub help: &'static str,
}

/// When `te config show` lists it, while it is not set.
#[derive(Clone, Copy, PartialEq)]
pub enum Listed {
    Everyday,
    OnRequest,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    PerRepository,
    Globally,
    /// As far as this budget counts.
    Budget(Limit),
}

/// What a trial of it varies, or why there can be none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tried {
    /// It is a limit, which holds in both arms, or it changes nothing that a trial measures.
    Never,
    /// The distiller learns for a whole repository, and so for both arms.
    Distiller,
    Everything,
    Facts,
    Tools,
    Guard,
    Judge,
    Compaction,
    /// The model or the effort.
    Route,
}

impl Key {
    /// `None` for a threshold of the guard's, too.
    pub fn named(name: &str) -> Option<&'static Self> {
        KEYS.iter().find(|key| key.name == name)
    }
}

impl Tried {
    pub fn of(key: &str) -> Self {
        match Key::named(key) {
            Some(key) => key.tried,
            None if key.starts_with(THRESHOLD_PREFIX) => Self::Guard,
            None => Self::Never,
        }
    }
}

/// Whether a setting makes sense only for all repositories at once.
pub fn is_global(key: &str) -> bool {
    Key::named(key).is_some_and(|key| match key.holds {
        Holds::PerRepository => false,
        Holds::Globally => true,
        Holds::Budget(limit) => limit.is_global(),
    })
}
