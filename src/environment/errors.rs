//! The error log.

use super::Environment;
use crate::store::Fault;
use chrono::DateTime;

impl Environment {
    /// An error's own words may quote the input, so only its kind is kept.
    pub fn log_error(&self, place: &str, error: &anyhow::Error) {
        let kind = match (
            error.downcast_ref::<Fault>(),
            error.downcast_ref::<std::io::Error>(),
            error.downcast_ref::<serde_json::Error>(),
        ) {
            (Some(Fault::Locked(_)), ..) => "a lock was held too long".to_owned(),
            (Some(Fault::Newer(_)), ..) => "a state file is from a newer te".to_owned(),
            (Some(Fault::Damaged(_)), ..) => "a state file is damaged".to_owned(),
            (_, Some(error), _) => format!("file error: {}", error.kind()),
            (.., Some(error)) => format!("the event is not valid ({:?} error)", error.classify()),
            _ => error
                .downcast_ref::<&'static str>()
                .map_or("failed", |fixed| fixed)
                .to_owned(),
        };
        self.log(&format!("{place}: {kind}"));
    }

    pub fn log(&self, line: &str) {
        let time = DateTime::from_timestamp_millis(self.now_ms).unwrap_or_default();
        // With no way to write the log, there is nobody left to tell.
        let _ = self.store.log_error(&format!(
            "{} {line}",
            time.to_rfc3339_opts(chrono::SecondsFormat::Secs, true)
        ));
    }
}
