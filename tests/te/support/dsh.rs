//! The real DSH, with its sandbox on and its telemetry off, talking to the scripted model.

use super::model::{Kind, Model, Request, Step, bash, call};
use super::world::{World, feed, script, text, write};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub(super) fn support_file(name: &str) -> PathBuf {
    checkout().join("tests/te/support").join(name)
}

/// `sitegen` is only on the project's own path, so the first command really fails and the second really works.
pub fn failure_and_repair() -> [Step; 2] {
    [bash("sitegen --check"), bash("./tools/sitegen --check")]
}

/// One failure under ever new arguments.
pub fn looping(times: usize) -> Vec<Step> {
    let attempt = |number| {
        bash(&format!(
            "sh -c 'echo \"fatal: no such cluster\"; exit 1' attempt-{number}"
        ))
    };
    (0..times).map(attempt).collect()
}

/// Healthy steps that each add 7 bytes a line to the context.
pub fn busy(steps: usize, lines: usize) -> Vec<Step> {
    (0..steps)
        .map(|step| {
            bash(&format!(
                "seq {} {}",
                100_000 + step * lines,
                99_999 + (step + 1) * lines
            ))
        })
        .collect()
}

pub struct Dsh {
    pub world: World,
    pub model: Model,
    pub program: PathBuf,
    patch: Vec<Value>,
}

/// One headless run.
pub struct Run {
    pub succeeded: bool,
    pub status: Option<i32>,
    pub stderr: String,
    /// Those of its agents.
    pub requests: Vec<Request>,
}

impl Run {
    pub fn first(&self) -> &Request {
        self.requests
            .first()
            .unwrap_or_else(|| panic!("no request was sent: {}", self.stderr))
    }

    /// The top-level agent's last request.
    pub fn last(&self) -> &Request {
        self.requests
            .iter()
            .rfind(|request| request.session == self.session())
            .unwrap()
    }

    pub fn session(&self) -> &str {
        &self.first().session
    }
}

impl Dsh {
    /// Without `te`.
    pub fn stock() -> Self {
        let program = std::env::var_os("DSH_UNDER_TEST")
            .map_or(checkout().join("target/dsh/bin/dsh"), PathBuf::from);
        assert!(
            program.exists(),
            "the real DSH is not there: run scripts/setup"
        );
        let (mut world, model) = (World::new(), Model::start());
        let tools = checkout().join("target/tools/bin").display().to_string();
        let folders = [
            world.env["PATH"].clone(),
            tools,
            std::env::var("PATH").unwrap(),
        ];
        let path = folders.join(if cfg!(windows) { ";" } else { ":" });
        let quiet = [
            ("DSH_TELEMETRY_DISABLED", "1"),
            ("DSH_TELEMETRY_MODE", "DISABLED"),
        ];
        for (name, value) in [
            ("PATH", path.as_str()),
            ("DEEPSEEK_BASE_URL", &model.url),
            ("DEEPSEEK_API_KEY", "no-key"),
        ]
        .into_iter()
        .chain(quiet)
        {
            world.set(name, value);
        }
        if cfg!(unix) {
            script(
                &world.project.join("tools/sitegen"),
                "echo 'site is up to date'",
            );
        }
        Self {
            world,
            model,
            program,
            patch: Vec::new(),
        }
    }

    pub fn with_te() -> Self {
        let dsh = Self::stock();
        dsh.world.ok(&["install"]);
        dsh
    }

    /// With `te`, for a test that opens the web UI in a browser.
    pub fn with_a_window() -> Self {
        let mut dsh = Self::with_te();
        let mend = checkout().join("tests/te/support/mend-ui.mjs");
        dsh.patch(json!({ "insert": [{ "id": "mend-ui", "name": mend }] }));
        dsh
    }

    /// Adds a row to the patch that each later run is started with.
    pub fn patch(&mut self, row: Value) {
        self.patch.push(row);
    }

    /// Adds someone else's plugin, whose `apply(ctx)` has this body.
    pub fn add_plugin(&mut self, body: &str) {
        let id = format!("plugin-{}", self.patch.len());
        let path = self.world.root.join(format!("{id}.mjs"));
        write(&path, format!("export function apply(ctx) {{ {body} }}"));
        self.patch(json!({ "insert": [{ "id": id, "name": path }] }));
    }

    /// Gives DSH the newer interfaces, as far as a plugin can: a mock of DSH 0.3.
    pub fn mock_newer_dsh(&mut self) {
        self.reshape(json!({ "newer": true }));
    }

    /// Takes one of DSH's methods or services away from the shim.
    pub fn remove_from_dsh(&mut self, name: &str) {
        self.reshape(json!({ "without": name }));
    }

    fn reshape(&mut self, config: Value) {
        self.patch.retain(|row| row["insert"][0]["id"] != "reshape");
        let plugin = support_file("reshape.mjs");
        self.patch(json!({ "insert": [{ "id": "reshape", "name": plugin, "config": config }] }));
    }

    /// One price at every hour, so that a test can work out what each request cost.
    pub fn set_flat_price(&self) {
        write(
            &self.world.state.join("prices.json"),
            r#"{"models":{"deepseek-flash":{"usd":{"hit":1,"miss":1,"output":1}}}}"#,
        );
    }

    /// Steps that each read a new file of about so many tokens, with reasoning, in English and Chinese.
    pub fn reading(&self, numbers: std::ops::Range<usize>, tokens: usize) -> Vec<Step> {
        let step = |number: usize| {
            let path = format!("notes/{number}.txt");
            let line = |line| {
                format!(
                    "note-{number}-end line {line}: 订单的总价要在结账之前重新计算 {}\n",
                    "and so on ".repeat(32)
                )
            };
            let lines: String = (0..tokens.div_ceil(100)).map(line).collect();
            write(&self.world.project.join(&path), lines);
            call("read", json!({ "file_path": path }))
                .reasoning(&format!("先读第 {number} 份笔记。"))
        };
        numbers.map(step).collect()
    }

    /// A headless run that the test ends, or waits for, itself.
    pub fn start(&self, prompt: &str, steps: impl IntoIterator<Item = Step>) -> Started {
        self.model.script(prompt, steps);
        let stderr = self.world.root.join("started.log");
        let mut command = self.command("headless", &[]);
        command
            .arg(prompt)
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        let child = command
            .stderr(std::fs::File::create(&stderr).unwrap())
            .spawn()
            .unwrap();
        Started { child, stderr }
    }

    /// The id of the one session in DSH's home.
    pub fn only_session(&self) -> String {
        let logs = super::world::files_in(&self.world.dsh_home.join("sessions"));
        let folder = logs[0].parent().unwrap().file_name().unwrap();
        folder.to_str().unwrap().to_owned()
    }

    pub fn add_mcp_server(&mut self, tools: usize) {
        let (python, args) = (
            checkout().join("target/dsh/bin/python"),
            json!([
                support_file("mcp-server.py"),
                tools.to_string(),
                self.world.project.join("server-is-down")
            ]),
        );
        let config =
            json!({ "transport": "stdio", "serverName": "atlas", "command": python, "args": args });
        self.patch(json!({ "insert": [{ "id": "atlas", "name": "@deepseek-ai/dsh-mcp-client", "config": config }] }));
    }

    pub fn use_model(&mut self, model: &str) {
        self.patch(
            json!({ "id": "agent-default-model", "config": { "provider": "deepseek-official", "model": model } }),
        );
    }

    /// As DSH's picker saves it.
    pub fn save_default(&mut self, model: &str, effort: &str) {
        let config =
            json!({ "provider": "deepseek-official", "model": model, "reasoningEffort": effort });
        self.patch(json!({ "id": "agent-default-model", "config": config }));
    }

    /// What real models do after a summary: three more steps, which read 9,000 tokens and write 2,500.
    pub fn script_aftermath(&self) {
        let steps = self.reading(9000..9003, 3000).into_iter();
        let thought = "Where was I? ".repeat(256);
        let varied = steps
            .zip(0..)
            .map(|(step, at)| step.reasoning(&format!("{at} {thought}")));
        self.model.set_aftermath(varied.collect());
    }

    /// Has DSH run something else in place of `te`.
    pub fn replace_binary(&self, replacement: &Path) {
        self.world.ok(&["install"]);
        std::fs::remove_dir_all(self.world.state.join("bin")).unwrap();
        let path = self.world.dsh_home.join("cordis.patch.yml");
        let row = std::fs::read_to_string(&path).unwrap();
        write(
            &path,
            row.replace(
                self.world.te.to_str().unwrap(),
                replacement.to_str().unwrap(),
            ),
        );
    }

    /// Has the hook fail on the first `times` events whose JSON matches a shell pattern.
    pub fn fail_hooks(&self, pattern: &str, times: usize) {
        self.replace_hooks(pattern, times, "exit 1");
    }

    /// The same, but it hangs.
    pub fn hang_hooks(&self, pattern: &str, times: usize) {
        self.replace_hooks(pattern, times, "exec sleep 20");
    }

    fn replace_hooks(&self, pattern: &str, times: usize, with: &str) {
        let (wrapper, te) = (self.world.root.join("faulty"), self.world.te.display());
        let fail =
            format!(r#"for n in $(seq {times}); do mkdir "$0-$n" 2>/dev/null && {with}; done"#);
        script(
            &wrapper,
            &format!(
                r#"event=$(cat); case "$event" in {pattern}) {fail};; esac; printf %s "$event" | "{te}" "$@""#
            ),
        );
        self.replace_binary(&wrapper);
    }

    /// Returns what gives the events that `te` has been sent since.
    pub fn record_events(&self) -> impl Fn() -> Vec<Value> + use<> {
        let (wrapper, events) = (
            self.world.root.join("recording"),
            self.world.root.join("events"),
        );
        script(
            &wrapper,
            &format!(
                r#"tee -a "{}" | "{}" "$@""#,
                events.display(),
                self.world.te.display()
            ),
        );
        self.replace_binary(&wrapper);
        move || {
            let events = std::fs::read(&events).unwrap();
            let events = serde_json::Deserializer::from_slice(&events).into_iter();
            events.map(Result::unwrap).collect()
        }
    }

    pub fn bare(&self) -> Command {
        self.world.command(&self.program)
    }

    pub fn command(&self, profile: &str, more_rows: &[Value]) -> Command {
        let patch = tempfile::Builder::new()
            .suffix(".yml")
            .tempfile_in(&self.world.root)
            .unwrap()
            .keep()
            .unwrap()
            .1;
        write(&patch, json!([&self.patch, more_rows].concat()).to_string());
        let mut command = self.bare();
        command.args(["--profile", profile, "--patch"]).arg(patch);
        command
    }

    pub fn run(&self, prompt: &str, steps: impl IntoIterator<Item = Step>) -> Run {
        self.headless(&[], prompt, steps)
    }

    pub fn resume(
        &self,
        session: &str,
        prompt: &str,
        steps: impl IntoIterator<Item = Step>,
    ) -> Run {
        self.headless(&["--session-id", session], prompt, steps)
    }

    fn headless(&self, args: &[&str], prompt: &str, steps: impl IntoIterator<Item = Step>) -> Run {
        self.model.script(prompt.lines().next().unwrap(), steps);
        let mut ended = None;
        let requests = self.requests_during(|| {
            ended = Some(feed(
                self.command("headless", &[]).args(args).arg(prompt),
                b"",
            ))
        });
        self.world.settle();
        let output = ended.unwrap();
        Run {
            succeeded: output.status.success(),
            status: output.status.code(),
            stderr: text(&output.stderr),
            requests,
        }
    }

    pub(super) fn requests_during(&self, work: impl FnOnce()) -> Vec<Request> {
        let before = self.model.of_kind(Kind::Agent).len();
        work();
        self.model.of_kind(Kind::Agent).split_off(before)
    }

    /// Requests, misses, hits and output, as `te usage` has them.
    pub fn te_bill(&self) -> [usize; 4] {
        let total = &self.world.json(&["usage"])["total"];
        [
            "requests",
            "input_tokens",
            "cache_read_input_tokens",
            "output_tokens",
        ]
        .map(|field| total[field].as_u64().unwrap() as usize)
    }
}

pub struct Started {
    pub child: Child,
    stderr: PathBuf,
}

impl Started {
    pub fn stderr(&self) -> String {
        std::fs::read_to_string(&self.stderr).unwrap()
    }

    pub fn signal(mut self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        self.child.wait().unwrap();
    }
}

/// Each request is the one before it, byte for byte, with more at the end.
pub fn assert_only_appends(requests: &[Request]) {
    assert!(requests.len() > 1);
    for (at, pair) in requests.windows(2).enumerate() {
        assert_eq!(
            pair[0].system(),
            pair[1].system(),
            "system prompt after request {at}"
        );
        assert_eq!(pair[0].tools(), pair[1].tools(), "tools after request {at}");
        assert!(
            pair[0].body["tools"] == pair[1].body["tools"],
            "schemas after request {at}"
        );
        assert_eq!(
            pair[0].messages(),
            &pair[1].messages()[..pair[0].messages().len()],
            "messages after request {at}"
        );
    }
}
