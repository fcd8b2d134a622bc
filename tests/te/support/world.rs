//! A scratch machine: a home, a checkout, an almost empty PATH, and `te` driven from outside.

use super::HOUR_MS;
use super::log::{CORE_TOOLS, Log, SCHEMA_BYTES, Use};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;
use te::session::Feature;
use te::store::file::Lock;

pub struct World {
    pub te: PathBuf,
    pub root: PathBuf,
    pub project: PathBuf,
    pub dsh_home: PathBuf,
    pub state: PathBuf,
    pub env: BTreeMap<String, String>,
    counter: AtomicI64,
    _folder: tempfile::TempDir,
}

pub fn now_ms() -> i64 {
    chrono::Utc::now().timestamp_millis()
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub fn script(path: &Path, body: &str) {
    // Written by another process: a file that one of our threads has open cannot be run by a child of the next.
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut writer = Command::new("/bin/sh");
    assert!(
        writer
            .args([
                "-c",
                r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod 755 "$0""#
            ])
            .arg(path)
            .arg(body)
            .status()
            .unwrap()
            .success()
    );
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| {
            if path.is_dir() {
                files_in(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

pub fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

impl World {
    pub fn new() -> Self {
        let te = std::env::var("TE_UNDER_TEST")
            .ok()
            .or(option_env!("CARGO_BIN_EXE_te").map(String::from));
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let home = root.join("home");
        let project = home.join("shop");
        let dsh_home = home.join(".dsh");
        write(&project.join(".git/HEAD"), "ref: refs/heads/main\n");
        let variables = [
            (if cfg!(windows) { "USERPROFILE" } else { "HOME" }, home),
            ("DSH_HOME", dsh_home.clone()),
            ("PATH", root.join("bin")),
            ("TZ", "UTC".into()),
        ];
        let mut env: BTreeMap<_, _> = variables
            .map(|(name, value)| (name.to_owned(), value.display().to_string()))
            .into();
        if cfg!(windows) {
            let needed = ["SystemRoot", "PATHEXT", "TEMP"];
            env.extend(needed.map(|name| (name.to_owned(), std::env::var(name).unwrap())));
        }
        Self {
            te: te.expect("TE_UNDER_TEST names the binary").into(),
            state: dsh_home.join("te"),
            root,
            project,
            dsh_home,
            env,
            counter: 0.into(),
            _folder: folder,
        }
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.env.insert(name.into(), value.into());
    }

    pub fn with_programs(self, names: &[&str]) -> Self {
        for name in names {
            let path = self.root.join("bin").join(name);
            if cfg!(windows) {
                write(&te::store::file::with_suffix(&path, ".cmd"), "");
            } else {
                script(&path, "");
            }
        }
        self
    }

    pub fn with_files(self, paths: &[&str]) -> Self {
        paths
            .iter()
            .for_each(|path| write(&self.project.join(path), ""));
        self
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(&self.env)
            .current_dir(&self.project);
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        feed(self.command(&self.te).args(args), b"")
    }

    /// What a command that must succeed prints.
    pub fn ok(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert!(
            output.status.success(),
            "te {args:?}: {}{}",
            text(&output.stdout),
            text(&output.stderr)
        );
        text(&output.stdout)
    }

    /// What a command that must fail prints.
    pub fn fails(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert!(
            !output.status.success(),
            "te {args:?} succeeded: {}",
            text(&output.stdout)
        );
        text(&output.stdout) + &text(&output.stderr)
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[args, &["--json"]].concat())).unwrap()
    }

    pub fn total(&self, field: &str) -> f64 {
        self.json(&["usage"])["total"][field].as_f64().unwrap()
    }

    /// The reply, less the receipt that comes with every event that was taken.
    pub fn hook_bytes(&self, input: &[u8]) -> Value {
        let output = feed(self.command(&self.te).arg("hook"), input);
        assert!(output.status.success() && output.stderr.is_empty());
        let mut reply: Value = serde_json::from_slice(&output.stdout).unwrap();
        reply.as_object_mut().unwrap().remove("acknowledged");
        reply
    }

    pub fn errors(&self) -> String {
        fs::read_to_string(self.state.join("errors.log")).unwrap_or_default()
    }

    fn next(&self) -> i64 {
        self.counter.fetch_add(1, Ordering::SeqCst)
    }

    /// Each starts after the one before, some days ago.
    pub fn log(&self) -> Log {
        self.log_at(now_ms() - 100 * HOUR_MS + self.counter.load(Ordering::SeqCst) * 60_000)
    }

    pub fn log_at(&self, time: i64) -> Log {
        Log::new(
            &format!("session-{}", self.next()),
            self.project.to_str().unwrap(),
            time,
        )
    }

    pub fn path_of(&self, log: &Log) -> PathBuf {
        self.dsh_home
            .join("sessions")
            .join("--shop--")
            .join(log.id())
            .join("session.v4.jsonl.zstd")
    }

    pub fn save(&self, log: &Log) {
        write(&self.path_of(log), log.frames().concat());
    }

    pub fn fold<'a>(&self, logs: impl IntoIterator<Item = &'a Log>) {
        logs.into_iter().for_each(|log| self.save(log));
        self.ok(&["fold"]);
    }

    pub fn history(&self, sessions: usize, uses: &[Use]) {
        self.history_offering(&[], sessions, uses);
    }

    pub fn history_offering(&self, tools: &[&str], sessions: usize, uses: &[Use]) {
        self.fold(
            &(0..sessions)
                .map(|_| self.log().offering(tools).turn(uses))
                .collect::<Vec<_>>(),
        );
    }

    pub fn start(&self) -> Session<'_> {
        self.start_with(&[], json!({}))
    }

    pub fn start_with(&self, tools: &[&str], mut fields: Value) -> Session<'_> {
        let id = fields["session_id"]
            .as_str()
            .map_or(format!("live-{}", self.next()), String::from);
        let mut session = Session {
            world: self,
            id,
            opening: Value::Null,
            features: fields
                .get("features")
                .cloned()
                .unwrap_or(json!(Feature::ALL)),
            steps: 0.into(),
        };
        fields["tools"] = CORE_TOOLS
            .iter()
            .chain(tools)
            .map(|name| json!({ "name": name, "bytes": SCHEMA_BYTES }))
            .collect();
        session.opening = session.send("SessionStart", fields);
        session
    }

    /// The facts that a new session gets.
    pub fn facts(&self) -> String {
        self.start().facts()
    }

    pub fn hidden(&self, tools: &[&str]) -> Vec<String> {
        self.start_with(tools, json!({})).hidden()
    }

    /// Waits until no background fold is running or waiting.
    pub fn settle(&self) {
        for _ in 0..2 {
            std::thread::sleep(Duration::from_millis(30));
            for lock in ["fold-queue.lock", "fold.lock"]
                .map(|name| self.state.join(name))
                .iter()
                .filter(|lock| lock.exists())
            {
                let _ = Lock::try_take(lock, Duration::from_secs(60));
            }
        }
    }

    pub fn wait_until(&self, is_done: impl Fn() -> bool) {
        let deadline = std::time::Instant::now() + Duration::from_secs(60);
        while !is_done() {
            assert!(std::time::Instant::now() < deadline, "it never happened");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// All that `te` has stored, as one text.
    pub fn stored(&self) -> String {
        self.settle();
        files_in(&self.state)
            .iter()
            .filter(|path| !path.starts_with(self.state.join("bin")))
            .map(|path| {
                format!(
                    "{}\n{}",
                    path.display(),
                    text(&fs::read(path).unwrap_or_default())
                )
            })
            .collect()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.settle();
    }
}

pub fn context_in(reply: &Value) -> String {
    reply["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

pub struct Session<'a> {
    world: &'a World,
    pub id: String,
    pub opening: Value,
    /// Those that it was started with, or else all.
    features: Value,
    steps: AtomicI64,
}

impl Session<'_> {
    /// As the shim sends it in a headless run, but for what `fields` gives. A `null` there is as good as no field.
    pub fn event(&self, name: &str, mut fields: Value) -> Value {
        let mut usual = vec![
            ("acknowledge", json!(true)),
            ("profile", json!("headless")),
            ("hash_key", json!("the shim's own")),
        ];
        if ["SessionStart", "PreRequest"].contains(&name) {
            usual.push(("features", self.features.clone()));
        }
        for (field, value) in usual {
            fields
                .as_object_mut()
                .unwrap()
                .entry(field)
                .or_insert(value);
        }
        fields["hook_event_name"] = name.into();
        fields["session_id"] = self.id.as_str().into();
        fields["cwd"] = self.world.project.to_str().into();
        fields
    }

    pub fn send(&self, name: &str, fields: Value) -> Value {
        self.world
            .hook_bytes(self.event(name, fields).to_string().as_bytes())
    }

    pub fn facts(&self) -> String {
        context_in(&self.opening)
    }

    pub fn hidden(&self) -> Vec<String> {
        let mut names: Vec<String> =
            serde_json::from_value(self.opening["hideTools"].clone()).unwrap_or_default();
        names.sort();
        names
    }

    pub fn result_event(&self, used: &Use) -> Value {
        let advance = i64::from(!used.parallel);
        let fields = json!({
            "turn": 1, "step": self.steps.fetch_add(advance, Ordering::SeqCst) + advance, "tool_name": used.tool,
            "tool_input": used.input, "tool_response": used.text, "exit_code": used.exit,
            "is_error": used.error.is_some(), "error_code": used.error,
        });
        self.event("PostToolUse", fields)
    }

    pub fn call(&self, used: &Use) -> Value {
        self.world
            .hook_bytes(self.result_event(used).to_string().as_bytes())
    }

    /// What the model is told with this result.
    pub fn told(&self, used: &Use) -> String {
        context_in(&self.call(used))
    }

    /// The calls, counted from 1, with which the model was told something.
    pub fn nudged_at(&self, uses: impl IntoIterator<Item = Use>) -> Vec<usize> {
        uses.into_iter()
            .zip(1..)
            .filter(|(used, _)| !self.told(used).is_empty())
            .map(|(_, number)| number)
            .collect()
    }

    /// Reports one more request, and asks whether the next may go.
    pub fn request(&self, model: &str, [miss, hit, output]: [u64; 3]) -> Value {
        let seq = self.steps.fetch_add(1, Ordering::SeqCst) + 1;
        let usage = json!({ "inputTokens": miss, "cacheReadTokens": hit, "outputTokens": output });
        let request = json!({ "session_id": self.id, "seq": seq, "model": model, "usage": usage });
        self.send(
            "PreRequest",
            json!({ "requests": [request], "last_request": request }),
        )
    }
}
