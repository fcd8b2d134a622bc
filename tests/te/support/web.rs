//! DSH's web profile, worked through `web-driver.mjs` with no browser.

use super::dsh::{Dsh, support_file};
use super::model::{Request, Step};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

impl Dsh {
    pub fn web(&self) -> Web<'_> {
        let mut command = self.command(
            "web",
            &[json!({ "insert": [{ "id": "driver", "name": support_file("web-driver.mjs") }] })],
        );
        command
            .args(["--no-open", "--host", "127.0.0.1", "--port", "0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command
            .stderr(std::fs::File::create(self.world.root.join("web.log")).unwrap())
            .spawn()
            .unwrap();
        Web {
            dsh: self,
            answers: BufReader::new(child.stdout.take().unwrap()),
            child,
        }
    }
}

pub struct Web<'a> {
    dsh: &'a Dsh,
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Web<'_> {
    pub fn order(&mut self, order: Value) -> Value {
        writeln!(self.child.stdin.as_ref().unwrap(), "{order}").unwrap();
        let answer = (&mut self.answers)
            .lines()
            .find_map(|line| serde_json::from_str(line.unwrap().strip_prefix("answer ")?).ok());
        answer.unwrap_or_else(|| {
            panic!(
                "{order}: {}",
                std::fs::read_to_string(self.dsh.world.root.join("web.log")).unwrap()
            )
        })
    }

    /// With the token that logs a browser in. Ask before any order, which would read past it.
    pub fn address(&mut self) -> String {
        let mut lines = (&mut self.answers).lines().map(Result::unwrap);
        let line = lines
            .find(|line| line.contains("http://127.0.0.1"))
            .unwrap();
        let address = line
            .split_whitespace()
            .find(|word| word.starts_with("http"));
        address.unwrap().to_owned()
    }

    pub fn open(&mut self, preset: Option<&str>) -> String {
        self.order(json!({ "name": "open", "preset": preset }))
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn fork(&mut self, session: &str) -> String {
        self.order(json!({ "name": "fork", "session": session }))
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn select(&mut self, session: &str, preset: &str) {
        self.order(json!({ "name": "select", "session": session, "preset": preset }));
    }

    pub fn prompt(
        &mut self,
        session: &str,
        prompt: &str,
        steps: impl IntoIterator<Item = Step>,
    ) -> Vec<Request> {
        self.turn("prompt", session, prompt, steps)
    }

    pub fn remind(
        &mut self,
        session: &str,
        text: &str,
        steps: impl IntoIterator<Item = Step>,
    ) -> Vec<Request> {
        self.turn("remind", session, text, steps)
    }

    fn turn(
        &mut self,
        order: &str,
        session: &str,
        prompt: &str,
        steps: impl IntoIterator<Item = Step>,
    ) -> Vec<Request> {
        let dsh = self.dsh;
        dsh.model.script(prompt, steps);
        dsh.requests_during(|| {
            drop(self.order(json!({ "name": order, "session": session, "text": prompt })))
        })
    }

    /// The text of a slash command that must succeed.
    pub fn command(&mut self, session: &str, line: &str) -> String {
        let result = self.order(json!({ "name": "command", "session": session, "text": line }));
        assert_eq!(result["kind"], "success", "{line}: {result}");
        result["text"].as_str().unwrap_or_default().to_owned()
    }

    /// What commands have put into any chat since the last look.
    pub fn printed(&mut self) -> Vec<String> {
        serde_json::from_value(self.order(json!({ "name": "printed" }))).unwrap()
    }
}

impl Drop for Web<'_> {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = self.child.wait();
        self.dsh.world.settle();
    }
}
