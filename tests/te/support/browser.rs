//! Real Chromium. Selectors are Playwright's.

use super::dsh::checkout;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Browser {
    child: Child,
    answers: BufReader<ChildStdout>,
}

fn chromium() -> PathBuf {
    let named = std::env::var_os("CHROMIUM_UNDER_TEST").map(PathBuf::from);
    let on_path = || {
        ["chromium", "chromium-browser", "google-chrome"]
            .iter()
            .find_map(|name| which::which(name).ok())
    };
    named
        .or_else(on_path)
        .expect("install Chromium, or name it in CHROMIUM_UNDER_TEST")
}

impl Browser {
    pub fn start(language: &str) -> Self {
        let mut child = Command::new("node")
            .arg(checkout().join("tests/te/support/browser-driver.mjs"))
            .arg(chromium())
            .arg(language)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            answers: BufReader::new(child.stdout.take().unwrap()),
            child,
        }
    }

    /// One of the driver's orders, with its values.
    #[track_caller]
    pub fn order(&mut self, order: Value) -> Value {
        writeln!(self.child.stdin.as_ref().unwrap(), "{order}").unwrap();
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        let mut answer: Value = serde_json::from_str(&line).expect("the browser has ended");
        if let Some(error) = answer["error"].as_str() {
            panic!("{order}: {error}");
        }
        answer["value"].take()
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        self.order(json!(["click", selector]));
    }

    /// Types it and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, selector: &str, text: &str) {
        self.order(json!(["fill", selector, text]));
        self.order(json!(["press", selector, "Enter"]));
    }

    /// Its text, once it is there.
    #[track_caller]
    pub fn see(&mut self, selector: &str) -> String {
        self.order(json!(["see", selector]))
            .as_str()
            .unwrap()
            .to_owned()
    }

    #[track_caller]
    pub fn run(&mut self, script: &str) -> Value {
        self.order(json!(["run", script]))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}
