//! Whether reasoning that repeats itself exactly is a loop. Cutting it off is on by default, so this must be all but sure.

use super::Effect;
use crate::config::BYTES_PER_TOKEN;

/// About 3,000 tokens.
pub const WORTH_ASKING_BYTES: u64 = 12_000;
const FEWEST_REPEATS: u64 = 4;
/// No table or test data is written out, row after identical row, for this long.
const DATA_BYTES: u64 = 200_000;
/// Prose may quote code, but is at least this much words.
const LEAST_SHARE_OF_LETTERS: f64 = 0.6;
const MOST_SHARE_OF_SYMBOLS: f64 = 0.08;
const CUTS_IN_A_TURN: u32 = 3;

/// The end of a stream's reasoning, which is `unit` over and over.
pub struct Repetition<'a> {
    pub unit: &'a str,
    pub bytes: u64,
    pub starts_in_code_block: bool,
    /// All of this request's reasoning.
    pub reasoning_bytes: u64,
}

impl Repetition<'_> {
    pub(super) fn judge(&self, cuts: &mut u32) -> Effect {
        let least = if self.is_prose() {
            WORTH_ASKING_BYTES
        } else {
            DATA_BYTES
        };
        let bytes = least.max(FEWEST_REPEATS * self.unit.len() as u64);
        if self.bytes < bytes {
            return Effect::WatchReasoning { bytes };
        }
        *cuts += 1;
        Effect::CutReasoning {
            tokens: self.reasoning_bytes / BYTES_PER_TOKEN as u64,
            ends_turn: *cuts >= CUTS_IN_A_TURN,
        }
    }

    /// Whether some of it is sentences, outside any block of code.
    fn is_prose(&self) -> bool {
        // The unit may start anywhere in a line, and twice over it holds each line whole.
        let twice = self.unit.repeat(2);
        let outside = twice
            .split("```")
            .skip(usize::from(self.starts_in_code_block))
            .step_by(2);
        let mut lines: Vec<&str> = outside
            .flat_map(|text| text.split_inclusive('\n'))
            .collect();
        if lines.len() > 2 && !twice.contains("```") {
            lines = lines[1..lines.len() - 1].to_vec();
        }
        let is_one_line = !self.unit.trim().contains('\n');
        lines.iter().any(|line| {
            is_words(line) && (ends_a_sentence(line) || is_one_line && !line.ends_with('\n'))
        })
    }
}

fn ends_a_sentence(line: &str) -> bool {
    let line = format!("{} ", line.trim_end());
    line.contains(['。', '！', '？', '…', '：'])
        || [". ", "! ", "? ", ": "]
            .iter()
            .any(|end| line.contains(end))
}

fn is_words(line: &str) -> bool {
    let is_laid_out = line.starts_with("  ")
        || line.contains(['|', '\t'])
        || line.trim_start().starts_with(['"', '#', '/']);
    let line = line.trim();
    let share = |count: usize| count as f64 / line.chars().count().max(1) as f64;
    let letters = || line.chars().filter(|c| c.is_alphabetic());
    let bare_commas =
        line.matches(',').count() - line.matches(", ").count() - usize::from(line.ends_with(','));
    let symbols = line.matches(|c| "{}[]()<>=;\"\\_$&*+".contains(c)).count() + bare_commas;
    let first = letters().next();
    let is_varied = letters().any(|letter| Some(letter) != first);
    let has_word_breaks = line.contains([' ', '.']) || !line.is_ascii();
    !is_laid_out
        && is_varied
        && has_word_breaks
        && share(letters().count()) >= LEAST_SHARE_OF_LETTERS
        && share(symbols) <= MOST_SHARE_OF_SYMBOLS
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_cut(unit: &str, bytes: u64, starts_in_code_block: bool) -> bool {
        let found = Repetition {
            unit,
            bytes,
            starts_in_code_block,
            reasoning_bytes: bytes,
        };
        matches!(found.judge(&mut 0), Effect::CutReasoning { .. })
    }

    #[test]
    fn sentences_that_repeat_are_a_loop_wherever_the_unit_starts() {
        let loops = [
            "Wait, let me check the file again. ",
            "Hmm.\n",
            "the the ",
            "OK.\n\nLet me write the patch.\n\nGo.\n\n",
            "等等，让我再想想。",
            "我需要再检查一下这个函数\n好的，我现在开始。\n",
            "So the fix is:\n```rust\nlet x = y[0];\n```\nBut wait, that fails too.\n",
        ];
        for unit in loops {
            for (at, _) in unit.char_indices().take(4) {
                let turned = [&unit[at..], &unit[..at]].concat();
                assert!(
                    is_cut(&turned, 12_500, false) && !is_cut(&turned, 11_000, false),
                    "{turned:?}"
                );
            }
        }
    }

    #[test]
    fn tables_data_and_code_are_not() {
        let data = [
            "0, ",
            "AAAA",
            "-",
            "哈",
            "| alice | passed. All good |\n",
            "alice,bob,carol\n",
            "foo bar\n",
            "{\"name\": \"test user\", \"id\": 1},\n",
            "    assert result is not None  # Check it.\n",
            "x = x + 1;\n",
            "print(\"Hello, world.\")\n",
            "<td>empty</td>",
        ];
        for unit in data {
            assert!(
                !is_cut(unit, 150_000, false) && is_cut(unit, DATA_BYTES, false),
                "{unit:?}"
            );
        }
        assert!(!is_cut("Lorem ipsum dolor sit amet. ", 150_000, true));
    }

    #[test]
    fn a_long_passage_must_come_four_times_and_the_third_cut_ends_the_turn() {
        let passage: String = (0..200)
            .map(|n| format!("Then consider the case number {n}. "))
            .collect();
        let bytes = passage.len() as u64;
        assert!(!is_cut(&passage, 3 * bytes, false));
        let found = Repetition {
            unit: &passage,
            bytes: 4 * bytes,
            starts_in_code_block: false,
            reasoning_bytes: 0,
        };
        let mut cuts = 0;
        let ends = [(); 3].map(|()| {
            found.judge(&mut cuts)
                == Effect::CutReasoning {
                    tokens: 0,
                    ends_turn: true,
                }
        });
        assert_eq!(ends, [false, false, true]);
    }
}
