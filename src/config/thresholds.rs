//! The loop guard's settings, after TokenEconomizer's presets.
//!
//! A row here is a field of `Thresholds`, a setting and a line of the manual.

/// How soon the guard speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preset {
    Conservative,
    #[default]
    Default,
    Aggressive,
}

/// A threshold as the user sees it.
pub struct Threshold {
    pub name: &'static str,
    pub least: f64,
    pub most: f64,
    pub whole: bool,
    /// Conservative, default and aggressive.
    pub presets: [f64; 3],
    pub help: &'static str,
    /// Fixes it at a value that is in its range.
    pub pin: fn(&mut Pinned, f64),
    pub read: fn(&Thresholds) -> f64,
}

impl Threshold {
    pub fn parse(&self, text: &str) -> Option<f64> {
        let value: f64 = super::typed::normal(text).parse().ok()?;
        let is_in_range = (self.least..=self.most).contains(&value);
        (is_in_range && (!self.whole || value.fract() == 0.0)).then_some(value)
    }
}

macro_rules! thresholds {
    ($($name:ident: $kind:ty = $presets:expr, $range:expr, $help:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Thresholds {
            $(#[doc = $help] pub $name: $kind,)+
        }

        /// The thresholds that the user fixed. Neither a preset nor the envelope moves them.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct Pinned {
            $(pub $name: Option<$kind>,)+
        }

        impl Thresholds {
            fn of(preset: Preset) -> Self {
                Self { $($name: $presets[preset as usize],)+ }
            }

            pub fn overridden_by(self, pinned: &Pinned) -> Self {
                Self { $($name: pinned.$name.unwrap_or(self.$name),)+ }
            }
        }

        pub const THRESHOLDS: &[Threshold] = &[$(Threshold {
            name: stringify!($name),
            least: $range.least,
            most: $range.most,
            whole: $range.whole,
            presets: [$presets[0] as f64, $presets[1] as f64, $presets[2] as f64],
            help: $help,
            pin: |pinned, value| pinned.$name = Some(value as $kind),
            read: |thresholds| thresholds.$name as f64,
        }),+];
    };
}

struct Range {
    least: f64,
    most: f64,
    whole: bool,
}

const COUNT: Range = Range {
    whole: true,
    ..between(1.0, 100_000.0)
};
const SHARE: Range = between(0.0, 1.0);
const PERCENT: Range = between(1.0, 100.0);
const FACTOR: Range = between(0.1, 100.0);

const fn between(least: f64, most: f64) -> Range {
    Range {
        least,
        most,
        whole: false,
    }
}

thresholds! {
    same_failure: u32 = [7, 5, 4], COUNT, "Times that one failure comes in 20 calls; 2 more with edits between.";
    nothing_new: u32 = [9, 7, 6], COUNT, "Calls among the last 10 that bring nothing new.";
    same_result: u32 = [5, 3, 2], COUNT, "Times in 10 calls that one call returns a result already seen.";
    counter_calls: u32 = [30, 20, 15], COUNT, "Calls in a row that differ only by a number and return next to nothing.";
    rewrites: u32 = [12, 8, 6], COUNT, "Drafts of one file in a row, with nothing run or learned between.";
    min_turns: u32 = [28, 20, 14], COUNT, "Calls before the backstop can call a turn stuck.";
    edit_churn: u32 = [5, 4, 3], COUNT, "Edits to one file that count as churn.";
    distinct_edit_files: u32 = [3, 3, 3], COUNT, "Edited files that count as churn.";
    error_outputs: u32 = [8, 6, 4], COUNT, "Failures before a turn can be stuck.";
    stagnation: f64 = [0.3, 0.2, 0.12], SHARE, "The share of failures that must be repeats.";
    envelope_pct: f64 = [90.0, 90.0, 90.0], PERCENT, "The percentile of healthy turn lengths.";
    envelope_margin: f64 = [1.5, 1.25, 1.0], FACTOR, "The envelope is that percentile times this.";
    envelope_min_samples: u32 = [7, 5, 3], COUNT, "Healthy turns before the envelope is trusted.";
    backstop_mult: f64 = [3.5, 2.5, 1.8], FACTOR, "Envelopes after which the backstop acts.";
    judge_confidence: f64 = [0.85, 0.7, 0.55], SHARE, "How sure the judge must be.";
    gate_min_turns: u32 = [24, 18, 12], COUNT, "Calls before the judge is asked.";
    gate_error_outputs: u32 = [8, 8, 8], COUNT, "Failures that wake the judge when none repeats.";
}

/// All that the user may choose about the guard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub preset: Preset,
    pub pinned: Pinned,
    /// Nudges in a turn before the person is told instead.
    pub nudges: u32,
    pub has_judge: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            preset: Preset::Default,
            pinned: Pinned::default(),
            nudges: 1,
            has_judge: false,
        }
    }
}

impl Options {
    /// Each pinned value, or else the preset's.
    pub fn thresholds(&self) -> Thresholds {
        Thresholds::of(self.preset).overridden_by(&self.pinned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pin_moves_its_own_threshold_and_no_other() {
        for pinned in THRESHOLDS {
            let mut options = Options {
                preset: Preset::Aggressive,
                ..Options::default()
            };
            (pinned.pin)(&mut options.pinned, pinned.most);
            for other in THRESHOLDS {
                let expected = if other.name == pinned.name {
                    other.most
                } else {
                    other.presets[2]
                };
                assert_eq!((other.read)(&options.thresholds()), expected);
            }
        }
    }
}
