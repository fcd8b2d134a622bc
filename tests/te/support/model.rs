//! A scripted stand-in for DeepSeek's Messages API, on loopback. It bills 4 bytes to a token, and counts as cached
//! the longest start that a request shares with an earlier one to the same model at the same effort. Like the real one,
//! it refuses a history in which a call lacks its result or its reasoning.

use super::request::blocks;
pub use super::request::{Kind, Request};
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tiny_http::{Header, Response, Server};

const CACHE_BLOCK: usize = 128;
const CACHED_PROMPTS: usize = 24;
const CHARACTERS_PER_CHUNK: usize = 64;
const USUAL_SUMMARY_TOKENS: usize = 150;

#[derive(Clone, Default)]
pub struct Step {
    reasoning: String,
    text: String,
    calls: Vec<(String, Value)>,
    status: Option<u16>,
    delay: Duration,
}

pub fn say(text: &str) -> Step {
    Step {
        text: text.into(),
        ..Step::default()
    }
}

pub fn call(tool: &str, input: Value) -> Step {
    Step {
        calls: vec![(tool.into(), input)],
        ..Step::default()
    }
}

pub fn bash(command: &str) -> Step {
    call("bash", json!({ "description": "run", "command": command }))
}

pub fn code(program: &str) -> Step {
    call("run_code", json!({ "description": "run", "code": program }))
}

pub fn delegate(tool: &str, job: &str) -> Step {
    call(tool, json!({ "description": "help", "prompt": job }))
}

pub fn http_error(status: u16) -> Step {
    Step {
        status: Some(status),
        ..Step::default()
    }
}

impl Step {
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    pub fn reasoning(self, reasoning: &str) -> Self {
        Self {
            reasoning: reasoning.into(),
            ..self
        }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.calls.extend(other.calls);
        self
    }
}

#[derive(Default)]
struct State {
    scripts: Vec<(String, VecDeque<Step>)>,
    requests: Vec<Request>,
    cache: VecDeque<String>,
    answered: usize,
    summary_tokens: Option<usize>,
    /// The steps that follow each summary, before the script goes on.
    aftermath: Vec<Step>,
    /// A prompt of more tokens is refused.
    window: Option<usize>,
    is_cache_off: bool,
    summaries: VecDeque<Step>,
    /// The reasoning that came with each call.
    reasoning: HashMap<String, String>,
    rule: Option<fn(&Request) -> Step>,
}

pub struct Model {
    pub url: String,
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
}

impl Model {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let model = Self {
            url: format!("http://{}", server.server_addr()),
            server: server.clone(),
            state: Arc::default(),
        };
        let state = model.state.clone();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let state = state.clone();
                std::thread::spawn(move || serve(request, &state));
            }
        });
        model
    }

    /// An agent takes these steps when `cue` is its latest prompt; a side call, when its instructions start with it.
    pub fn script(&self, cue: &str, steps: impl IntoIterator<Item = Step>) {
        let scripts = &mut self.state.lock().unwrap().scripts;
        scripts.retain(|(known, _)| known != cue);
        scripts.push((cue.into(), steps.into_iter().collect()));
    }

    /// Agents' steps then depend on the request, and on no script.
    pub fn answer_by(&self, rule: fn(&Request) -> Step) {
        self.state.lock().unwrap().rule = Some(rule);
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state.lock().unwrap().requests.clone()
    }

    pub fn of_kind(&self, kind: Kind) -> Vec<Request> {
        self.state
            .lock()
            .unwrap()
            .requests
            .iter()
            .filter(|request| request.kind == kind)
            .cloned()
            .collect()
    }

    /// Requests, misses, hits and output.
    pub fn bill(&self) -> [usize; 4] {
        let state = self.state.lock().unwrap();
        let billed = state.requests.iter().filter_map(|request| request.billed);
        billed.fold([0; 4], |[requests, miss, hit, output], more| {
            [
                requests + 1,
                miss + more[0],
                hit + more[1],
                output + more[2],
            ]
        })
    }

    pub fn set_summary_tokens(&self, tokens: usize) {
        self.state.lock().unwrap().summary_tokens = Some(tokens);
    }

    pub fn set_aftermath(&self, steps: Vec<Step>) {
        self.state.lock().unwrap().aftermath = steps;
    }

    pub fn set_window(&self, tokens: usize) {
        self.state.lock().unwrap().window = Some(tokens);
    }

    pub fn stop_caching(&self) {
        self.state.lock().unwrap().is_cache_off = true;
    }

    /// The next requests for a summary get these, and later ones a good summary.
    pub fn script_summaries(&self, steps: impl IntoIterator<Item = Step>) {
        self.state.lock().unwrap().summaries = steps.into_iter().collect();
    }

    pub fn restart_call_ids(&self) {
        self.state.lock().unwrap().answered = 0;
    }

    pub fn drop_cache(&self) {
        self.state.lock().unwrap().cache.clear();
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn call_id(answer: usize, index: usize) -> String {
    format!("call_{answer}_{index}")
}

impl State {
    fn is_well_formed(&self, request: &Request) -> bool {
        let mut unanswered: Vec<&Value> = Vec::new();
        for message in request.messages() {
            for result in blocks(message, "tool_result") {
                let Some(at) = unanswered
                    .iter()
                    .position(|id| **id == result["tool_use_id"])
                else {
                    return false;
                };
                unanswered.remove(at);
            }
            if message["role"] != "assistant" {
                continue;
            }
            let reasoning: String = blocks(message, "thinking")
                .filter_map(|block| block["thinking"].as_str())
                .collect();
            let has_changed = |call: &Value| {
                let given = self.reasoning.get(call["id"].as_str().unwrap());
                given.is_some_and(|given| *given != reasoning)
            };
            if !unanswered.is_empty() || blocks(message, "tool_use").any(has_changed) {
                return false;
            }
            unanswered.extend(blocks(message, "tool_use").map(|call| &call["id"]));
        }
        unanswered.is_empty()
    }

    fn next_step(&mut self, request: &Request) -> Step {
        if !self.is_well_formed(request) {
            return http_error(400);
        }
        let is_too_long = |window| request.prompt().len() / 4 > window;
        if request.kind == Kind::Agent && self.window.is_some_and(is_too_long) {
            return Step {
                text: "This model's maximum context length is exceeded.".into(),
                ..http_error(400)
            };
        }
        if let Some(rule) = self.rule.filter(|_| request.kind == Kind::Agent) {
            return rule(request);
        }
        // A goal's round has its objective in quotes.
        let cued = |text: &str| {
            self.scripts
                .iter()
                .position(|(cue, _)| text.split(['\n', '"']).any(|part| part == cue))
        };
        let script = match request.kind {
            Kind::Agent => request.texts().into_iter().rev().find_map(cued),
            Kind::Side => self
                .scripts
                .iter()
                .position(|(cue, _)| request.system().starts_with(cue)),
            Kind::Compaction if !self.summaries.is_empty() => {
                return self.summaries.pop_front().unwrap();
            }
            // The summary repeats the cue, so that the script goes on after it.
            Kind::Compaction => {
                let script = request.texts().into_iter().rev().find_map(cued);
                let cue = script.map_or("", |at| &self.scripts[at].0);
                let filler = "So. ".repeat(self.summary_tokens.unwrap_or(USUAL_SUMMARY_TOKENS));
                let summary = say(&format!("## Summary\n{filler}The task:\n{cue}"));
                if let Some(at) = script {
                    let steps = self.aftermath.iter().rev().cloned();
                    steps.for_each(|step| self.scripts[at].1.push_front(step));
                }
                return summary;
            }
            Kind::Title => None,
        };
        script
            .and_then(|at| self.scripts[at].1.pop_front())
            .unwrap_or_else(|| say("Done."))
    }

    fn charge(&mut self, request: &Request, step: &Step) -> [usize; 3] {
        let prompt = request.prompt();
        let shared = |earlier: &String| {
            let blocks = earlier
                .as_bytes()
                .chunks_exact(4 * CACHE_BLOCK)
                .zip(prompt.as_bytes().chunks_exact(4 * CACHE_BLOCK));
            blocks.take_while(|(old, new)| old == new).count() * CACHE_BLOCK
        };
        let cached = self.cache.iter().filter(|_| !self.is_cache_off);
        let hit = cached.map(shared).max().unwrap_or(0);
        let output = step.text.len()
            + step.reasoning.len()
            + step
                .calls
                .iter()
                .map(|(name, input)| name.len() + input.to_string().len())
                .sum::<usize>();
        let billed = [prompt.len().div_ceil(4) - hit, hit, output.div_ceil(4)];
        self.cache.push_front(prompt);
        self.cache.truncate(CACHED_PROMPTS);
        billed
    }
}

fn serve(mut incoming: tiny_http::Request, state: &Mutex<State>) {
    let Ok(mut body) =
        serde_json::from_reader::<_, Value>(std::io::BufReader::new(incoming.as_reader()))
    else {
        return;
    };
    body.as_object_mut()
        .unwrap()
        .retain(|key, _| !key.starts_with("dsh_"));
    let header = |name: &'static str| {
        incoming
            .headers()
            .iter()
            .find(|header| header.field.equiv(name))
            .map(|header| header.value.to_string())
    };
    let session = header("x-deepseek-harness-session-id");
    let kind = match () {
        () if header("x-deepseek-harness-compact").is_some() => Kind::Compaction,
        () if body["tools"]
            .as_array()
            .is_some_and(|tools| !tools.is_empty()) =>
        {
            Kind::Agent
        }
        () if body["system"]
            .as_str()
            .is_some_and(|system| system.contains("concise title")) =>
        {
            Kind::Title
        }
        () => Kind::Side,
    };
    let mut request = Request {
        kind,
        session: session.unwrap_or_default(),
        body,
        billed: None,
    };
    let mut state = state.lock().unwrap();
    let step = state.next_step(&request);
    request.billed = step.status.is_none().then(|| state.charge(&request, &step));
    state.answered += 1;
    let first_call = call_id(state.answered, 0);
    state.reasoning.insert(first_call, step.reasoning.clone());
    let response = match request.billed {
        Some(billed) => Response::from_string(stream(
            state.answered,
            &request.body["model"],
            &step,
            billed,
        ))
        .with_header(Header::from_bytes("content-type", "text/event-stream").unwrap()),
        None => {
            let message = format!("scripted {}", step.text);
            let error = json!({ "type": "error", "error": { "message": message } });
            Response::from_string(error.to_string()).with_status_code(step.status.unwrap())
        }
    };
    state.requests.push(request);
    drop(state);
    std::thread::sleep(step.delay);
    let _ = incoming.respond(response);
}

fn stream(number: usize, model: &Value, step: &Step, [miss, hit, output]: [usize; 3]) -> String {
    let usage = json!({ "input_tokens": miss, "cache_read_input_tokens": hit, "cache_creation_input_tokens": 0, "output_tokens": output });
    let reasoning = (!step.reasoning.is_empty()).then(|| {
        let characters: Vec<char> = step.reasoning.chars().collect();
        let delta = |part| json!({ "type": "thinking_delta", "thinking": String::from_iter(part) });
        let deltas = characters.chunks(CHARACTERS_PER_CHUNK).map(delta).collect();
        (json!({ "type": "thinking", "thinking": "" }), deltas)
    });
    let text = (!step.text.is_empty()).then(|| {
        (
            json!({ "type": "text", "text": "" }),
            vec![json!({ "type": "text_delta", "text": step.text })],
        )
    });
    let calls = step.calls.iter().enumerate().map(|(index, (name, input))| {
        let start =
            json!({ "type": "tool_use", "id": call_id(number, index), "name": name, "input": {} });
        (
            start,
            vec![json!({ "type": "input_json_delta", "partial_json": input.to_string() })],
        )
    });
    let message = json!({ "id": format!("message_{number}"), "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage });
    let mut events = vec![json!({ "type": "message_start", "message": message })];
    for (index, (start, deltas)) in reasoning.into_iter().chain(text).chain(calls).enumerate() {
        events
            .push(json!({ "type": "content_block_start", "index": index, "content_block": start }));
        for delta in deltas {
            events.push(json!({ "type": "content_block_delta", "index": index, "delta": delta }));
        }
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    let reason = if step.calls.is_empty() {
        "end_turn"
    } else {
        "tool_use"
    };
    events.extend([
        json!({ "type": "message_delta", "delta": { "stop_reason": reason }, "usage": usage }),
        json!({ "type": "message_stop" }),
    ]);
    events
        .iter()
        .map(|event| {
            format!(
                "event: {}\ndata: {event}\n\n",
                event["type"].as_str().unwrap()
            )
        })
        .collect()
}
