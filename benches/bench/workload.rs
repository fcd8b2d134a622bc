//! Seeded, made-up sessions with the mix of an ordinary one: about half reading, then edits, tests and scripts.

use crate::support::{Log, Use, missing, read, sh, tool};
use serde_json::json;

pub struct Workload {
    random: fastrand::Rng,
    words: Vec<String>,
}

impl Workload {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let words = (0..3000)
            .map(|_| {
                (0..random.usize(2..11))
                    .map(|_| random.lowercase())
                    .collect()
            })
            .collect();
        Self { random, words }
    }

    /// A few words are common and most are rare.
    fn word(&mut self) -> String {
        self.words[(self.random.f64().powi(4) * 3000.0) as usize].clone()
    }

    fn source(&mut self, bytes: usize) -> String {
        let mut text = String::new();
        while text.len() < bytes {
            text += &format!(
                "    {} = self.{}({}, \"{}\")\n",
                self.word(),
                self.word(),
                self.word(),
                self.word()
            );
        }
        text
    }

    pub fn failing_tests(&mut self, bytes: usize) -> Use {
        let (mut body, mut summary, mut count) = (String::new(), String::new(), 0);
        while body.len() + summary.len() < bytes {
            let (name, code) = (self.word(), self.source(500));
            body += &format!(
                "____ test_{name} ____\n\n{code}E       AssertionError: assert 1 == 2\n\ntests/test_a.py:9: AssertionError\n"
            );
            summary +=
                &format!("FAILED tests/test_a.py::test_{name} - AssertionError: assert 1 == 2\n");
            count += 1;
        }
        sh(
            "cd /project && python -m pytest tests -q 2>&1",
            &format!("{body}{summary}{count} failed, 41 passed in 1.20s"),
            1,
        )
    }

    pub fn call(&mut self) -> Use {
        let (path, bytes) = (
            format!("src/{}.py", self.word()),
            self.random.usize(200..6000),
        );
        match self.random.u8(..20) {
            0..=5 => read(&path, &self.source(bytes)),
            6..=9 => sh(
                &format!("grep -rn {} src | head -40", self.word()),
                &self.source(bytes / 2),
                0,
            ),
            10..=13 => tool(
                "edit",
                json!({ "file_path": path, "old_string": self.source(200), "new_string": self.source(bytes / 4) }),
                "Updated.",
            ),
            14 | 15 => self.failing_tests(bytes),
            16 => sh("python -m pytest -q | tail -3", "42 passed in 1.10s", 0),
            17 | 18 => sh(
                &format!("python - <<'EOF'\n{}EOF", self.source(bytes / 4)),
                &self.source(bytes / 8),
                0,
            ),
            _ => missing(&format!("tool{} --version", self.random.u8(..12))),
        }
    }

    /// Adds turns of 30 calls, a few seconds apart, until the log holds this many bytes decoded.
    pub fn grow(&mut self, mut log: Log, bytes: usize) -> Log {
        (log.tick_ms, log.usage) = (1000, [1400, 90_000, 300]);
        let mut size = 0;
        while size < bytes {
            let before = log.records.len();
            log = log.turn(&(0..30).map(|_| self.call()).collect::<Vec<_>>());
            size += log.records[before..]
                .iter()
                .map(|record| record.len() + 1)
                .sum::<usize>();
        }
        log
    }
}
