//! `te hook`: one JSON object in, exactly one out, and status 0, whatever happens.

mod model_answer;
mod post_tool_use;
mod pre_request;
mod prompt;
mod session_start;
mod spend;
mod stop;
mod tools_wanted;
mod visit;
mod wire;

use crate::environment::Environment;
use anyhow::{Context, Result, ensure};
use std::io::{Read, Write};
use std::panic::{self, AssertUnwindSafe};
use visit::Visit;
use wire::{Event, Reply};

const MAX_EVENT_BYTES: u64 = 16 * 1024 * 1024;

pub fn main(has_flags: bool) {
    // A panic's message may quote the input, so only its place is kept.
    panic::set_hook(Box::new(|info| {
        if let (Ok(env), Some(place)) = (Environment::of_process(), info.location()) {
            env.log(&format!(
                "{}:{}: panic",
                crate::call::path::file_name(place.file()),
                place.line()
            ));
        }
    }));
    let answer = || {
        let env = Environment::of_process().ok()?;
        let mut place = "hook";
        let reply = answer(&env, has_flags, &mut place)
            .inspect_err(|error| env.log_error(place, error))
            .ok()?;
        serde_json::to_string(&reply).ok()
    };
    let reply = panic::catch_unwind(AssertUnwindSafe(answer))
        .ok()
        .flatten()
        .unwrap_or_else(|| "{}".to_owned());
    // A host that has stopped listening needs no answer.
    let _ = std::io::stdout().write_all((reply + "\n").as_bytes());
}

fn answer(env: &Environment, has_flags: bool, place: &mut &'static str) -> Result<Reply> {
    let mut input = Vec::with_capacity(16 * 1024);
    std::io::stdin()
        .take(MAX_EVENT_BYTES + 1)
        .read_to_end(&mut input)?;
    if env.is_switched_off() {
        return Ok(Reply::default());
    }
    ensure!(!has_flags, "it takes no arguments");
    ensure!(
        input.len() as u64 <= MAX_EVENT_BYTES,
        "the event is larger than 16 MiB"
    );
    let event: Event =
        serde_json::from_slice(input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&input))?;
    let (name, handle): (_, fn(&mut Visit) -> Result<()>) = match event.hook_event_name.0.as_str() {
        "SessionStart" => ("hook/session_start", session_start::handle),
        "UserPromptSubmit" => ("hook/prompt", prompt::handle),
        "PreRequest" => ("hook/pre_request", pre_request::handle),
        "PostToolUse" => ("hook/post_tool_use", post_tool_use::handle),
        "ToolsWanted" => ("hook/tools_wanted", tools_wanted::handle),
        "ModelAnswer" => ("hook/model_answer", model_answer::handle),
        "Stop" | "SessionEnd" => ("hook/stop", stop::handle),
        "Ping" => {
            return Ok(Reply {
                version: Some(env!("CARGO_PKG_VERSION")),
                ..Reply::default()
            });
        }
        _ => return Ok(Reply::default()),
    };
    *place = name;
    let (id, cwd) = wire::text(&event.session_id)
        .zip(wire::text(&event.cwd))
        .context("session_id or cwd is missing")?;
    Visit::run(env, &event, id, cwd, handle)
}
