//! Writes session logs as DSH 0.2 does, from a short description.

use serde_json::{Value, json};

pub const CORE_TOOLS: [&str; 5] = ["bash", "edit", "grep", "read", "write"];
pub const SCHEMA_BYTES: usize = 800;

/// A tool call with its result.
#[derive(Clone, Debug, Default)]
pub struct Use {
    pub tool: String,
    pub input: Value,
    pub text: String,
    pub exit: Option<i64>,
    pub error: Option<String>,
    /// It came in the same model answer as the call before.
    pub parallel: bool,
}

impl Use {
    pub fn parallel(self) -> Self {
        Self {
            parallel: true,
            ..self
        }
    }

    /// A shell call that DSH gave no status for.
    pub fn unfinished(self) -> Self {
        Self { exit: None, ..self }
    }
}

pub fn tool(name: &str, input: Value, text: &str) -> Use {
    Use {
        tool: name.into(),
        input,
        text: text.into(),
        ..Use::default()
    }
}

pub fn sh(command: &str, output: &str, exit: i64) -> Use {
    let body = if output.is_empty() {
        "(no output)"
    } else {
        output
    };
    let text = if exit == 0 {
        body.to_owned()
    } else {
        format!("{}\n[exit code: {exit}]", body.trim_end())
    };
    Use {
        exit: Some(exit),
        ..tool(
            "bash",
            json!({ "description": "run", "command": command }),
            &text,
        )
    }
}

pub fn pwsh(command: &str, output: &str, exit: i64) -> Use {
    Use {
        tool: "pwsh".into(),
        ..sh(command, output, exit)
    }
}

pub fn missing(command: &str) -> Use {
    sh(
        command,
        &format!(
            "[stderr]\nbash: line 1: {}: command not found",
            command.split(' ').next().unwrap()
        ),
        127,
    )
}

pub fn edit(path: &str, version: usize) -> Use {
    let input = json!({ "file_path": path, "old_string": format!("v{version}"), "new_string": format!("v{}", version + 1) });
    tool(
        "edit",
        input,
        &format!("The file {path} has been updated successfully."),
    )
}

pub fn read(path: &str, text: &str) -> Use {
    tool("read", json!({ "file_path": path }), text)
}

pub fn refused(name: &str, input: Value, message: &str, code: &str) -> Use {
    Use {
        error: Some(code.into()),
        ..tool(name, input, &format!("Error: {message}"))
    }
}

#[derive(Clone)]
pub struct Log {
    pub header: Value,
    pub records: Vec<String>,
    pub time: i64,
    /// How far each record moves the time on.
    pub tick_ms: i64,
    pub provider: String,
    pub model: String,
    pub tools: Vec<String>,
    /// Misses, hits and output of each request from now on.
    pub usage: [u64; 3],
    pub turns: u64,
}

impl Log {
    pub fn new(id: &str, cwd: &str, time: i64) -> Self {
        let header = json!({ "type": "session", "version": 4, "id": id, "createdAt": time, "cwd": cwd, "isSeeded": false });
        let tools = CORE_TOOLS.map(String::from).to_vec();
        Self {
            header,
            records: Vec::new(),
            time,
            tick_ms: 1,
            provider: "deepseek-official".into(),
            model: "deepseek-flash".into(),
            tools,
            usage: [0; 3],
            turns: 0,
        }
    }

    pub fn id(&self) -> &str {
        self.header["id"].as_str().unwrap()
    }

    pub fn offering(mut self, tools: &[&str]) -> Self {
        self.tools.extend(tools.iter().map(|name| name.to_string()));
        self
    }

    /// The provider and model of each request from now on.
    pub fn asking(self, provider: &str, model: &str) -> Self {
        Self {
            provider: provider.into(),
            model: model.into(),
            ..self
        }
    }

    pub fn billing(self, usage: [u64; 3]) -> Self {
        Self { usage, ..self }
    }

    pub fn subagent(&self, id: &str) -> Self {
        let mut child = Self {
            tools: self.tools.clone(),
            ..Self::new(id, self.header["cwd"].as_str().unwrap(), self.time + 1)
        };
        child.header["parentSession"] = self.id().into();
        child.header["origin"] = "subagent".into();
        child
    }

    /// As in DSH, the marker bears the time of the last record copied.
    pub fn fork(&self, id: &str) -> Self {
        let mut fork = Self {
            time: self.time - self.tick_ms,
            ..self.clone()
        };
        fork.add("session/end-seed", json!({ "inherited": true }));
        fork.time += 300;
        for (key, value) in [
            ("id", json!(id)),
            ("parentSession", json!(self.id())),
            ("isSeeded", json!(true)),
            ("createdAt", json!(fork.time)),
        ] {
            fork.header[key] = value;
        }
        fork
    }

    pub fn add(&mut self, kind: &str, data: Value) {
        self.time += self.tick_ms;
        self.records.push(format!(
            r#"{{"type":"{kind}","seq":{},"time":{},"data":{data}}}"#,
            self.records.len(),
            self.time
        ));
    }

    pub fn turn(self, uses: &[Use]) -> Self {
        self.turn_opened_by("user", uses)
    }

    pub fn turn_opened_by(mut self, source: &str, uses: &[Use]) -> Self {
        self.open_turn(source, "Go on.");
        let mut steps: Vec<&[Use]> = uses.chunk_by(|_, next| next.parallel).collect();
        steps.push(&[]);
        for (step, uses) in steps.into_iter().enumerate() {
            self.step(step + 1, uses);
        }
        self.close_turn();
        self
    }

    pub fn open_turn(&mut self, source: &str, prompt: &str) {
        self.turns += 1;
        self.add("turn/start", json!({ "turn": self.turns }));
        self.add(
            "user/message",
            json!({ "role": "user", "source": { "kind": source }, "content": [{ "type": "text", "text": prompt }] }),
        );
        if self.turns == 1 {
            self.send_tools();
        }
    }

    pub fn close_turn(&mut self) {
        self.add(
            "turn/end",
            json!({ "turn": self.turns, "reason": { "kind": "completed" } }),
        );
    }

    /// As format 0 or 3 has it: no record of a job's end, and each result inside a block.
    pub fn in_older_format(&self, format: u32) -> Self {
        let mut old = self.clone();
        old.header["version"] = format.into();
        old.records.clear();
        for record in self
            .records
            .iter()
            .filter(|record| !record.contains("job/settled"))
        {
            let mut parsed: Value = serde_json::from_str(record).unwrap();
            if parsed["type"] == "tool/result" {
                parsed["data"]["message"] = json!({ "content": [parsed["data"]["message"]] });
            }
            if format == 0 && parsed["type"] == "assistant/message" {
                let chunk =
                    json!({ "chunk": { "type": "usage", "usage": parsed["data"]["usage"] } });
                old.records
                    .push(json!({ "type": "text-chunks", "texts": ["a"] }).to_string());
                old.records.push(
                    json!({ "type": "assistant/chunk", "seq": 0, "time": 0, "data": chunk })
                        .to_string(),
                );
            }
            let is_seed_marker = parsed["data"]["inherited"] == true;
            if format == 0 && is_seed_marker {
                old.header["seedLength"] = parsed["seq"].clone();
                old.header.as_object_mut().unwrap().remove("isSeeded");
                continue;
            }
            old.records.push(parsed.to_string());
        }
        old
    }

    pub fn send_tools(&mut self) {
        let tools: Vec<Value> = self
            .tools
            .iter()
            .map(|name| json!({ "name": name, "description": "d".repeat(SCHEMA_BYTES) }))
            .collect();
        self.add(
            "request/header",
            json!({ "header": { "config": { "provider": self.provider, "model": self.model }, "tools": tools } }),
        );
    }

    pub fn compacted(mut self) -> Self {
        self.add(
            "compaction/summary",
            json!({ "provider": self.provider, "model": self.model, "usage": self.usage_json() }),
        );
        self
    }

    pub fn compacted_by_te(self) -> Self {
        let mut log = self.compacted();
        let source = json!({ "kind": "te", "summary": "te: compacted" });
        log.add("user/message", json!({ "source": source, "content": [] }));
        log
    }

    pub fn usage_json(&self) -> Value {
        json!({ "inputTokens": self.usage[0], "cacheReadTokens": self.usage[1], "outputTokens": self.usage[2], "cacheWriteTokens": 0 })
    }

    pub fn step(&mut self, step: usize, uses: &[Use]) {
        let (turn, first) = (self.turns, self.records.len());
        let id = |index: usize| format!("call_{first}_{index}");
        self.add("step/start", json!({ "turn": turn, "step": step }));
        let content: Vec<Value> = uses.iter().enumerate().map(|(index, used)| {
            json!({ "type": "tool-call", "id": id(index), "name": used.tool, "arguments": used.input.to_string() })
        }).collect();
        let message = json!({ "role": "assistant", "content": content, "source": { "kind": "model", "provider": self.provider, "model": self.model } });
        self.add(
            "assistant/message",
            json!({ "turn": turn, "step": step, "message": message, "usage": self.usage_json(), "stream": content }),
        );
        for (index, used) in uses.iter().enumerate() {
            let id = id(index);
            self.add("tool/call", json!({ "turn": turn, "step": step, "callId": id, "name": used.tool, "arguments": used.input.to_string() }));
            if let Some(exit) = used.exit {
                let job = json!({ "label": used.input["command"], "toolCall": { "callId": id }, "detail": format!("exit code: {exit}") });
                self.add("job/settled", job);
            }
            let message = json!({ "toolCallId": id, "content": [{ "type": "text", "text": used.text }], "isError": used.error.is_some() });
            let error = used.error.as_ref().map(|code| json!({ "code": code }));
            self.add(
                "tool/result",
                json!({ "turn": turn, "step": step, "message": message, "error": error }),
            );
        }
        self.add("step/end", json!({ "turn": turn, "step": step }));
    }

    /// As the shim reports them.
    pub fn requests(&self) -> Vec<Value> {
        let request = |line: &String| {
            let record: Value = serde_json::from_str(line).unwrap();
            (record["type"] == "assistant/message").then(|| {
                json!({
                    "session_id": self.id(), "seq": record["seq"], "time": record["time"],
                    "provider": self.provider, "model": self.model, "usage": record["data"]["usage"],
                })
            })
        };
        self.records.iter().filter_map(request).collect()
    }

    pub fn plain(&self) -> Vec<u8> {
        format!(
            "{}\n{}",
            self.header,
            self.records
                .iter()
                .map(|record| format!("{record}\n"))
                .collect::<String>()
        )
        .into()
    }

    /// The header alone, then a checksummed frame for every few records, as DSH flushes them.
    pub fn frames(&self) -> Vec<Vec<u8>> {
        let mut compressor = zstd::bulk::Compressor::new(3).unwrap();
        compressor.include_checksum(true).unwrap();
        let texts = [self.header.to_string()]
            .into_iter()
            .chain(self.records.chunks(3).map(|lines| lines.join("\n")));
        texts
            .map(|text| compressor.compress((text + "\n").as_bytes()).unwrap())
            .collect()
    }
}
