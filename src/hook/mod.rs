//! `te hook`: one JSON object in, exactly one out, and status 0, whatever happens.

mod answers;
mod budgets;
mod events;
mod model_calls;
mod notices;
mod reply;
mod run;
mod summarised;
mod trials;
mod wire;

use crate::call::safe;
use crate::environment::Environment;
use anyhow::{Context, Result, ensure};
use reply::Reply;
use run::{Hook, Sender};
use std::io::{Read, Write};
use std::panic::{self, AssertUnwindSafe};
use wire::{Common, Event, text};

const MAX_EVENT_BYTES: u64 = 16 * 1024 * 1024;

pub fn main(has_flags: bool) {
    // A panic's message may quote the input, so only its place is kept.
    panic::set_hook(Box::new(|info| {
        if let (Ok(env), Some(place)) = (Environment::of_process(), info.location()) {
            let file = crate::call::path::file_name(place.file());
            env.log(&format!("{file}:{}: panic", place.line()));
        }
    }));
    let answer = || {
        let env = Environment::of_process().ok()?;
        let reply = answer(&env, has_flags).inspect_err(|error| env.log_error("hook", error));
        serde_json::to_string(&reply.ok()?).ok()
    };
    let reply = panic::catch_unwind(AssertUnwindSafe(answer)).ok().flatten();
    let line = reply.unwrap_or_else(|| "{}".to_owned()) + "\n";
    // A host that has stopped listening needs no answer.
    let _ = std::io::stdout().write_all(line.as_bytes());
}

fn answer(env: &Environment, has_flags: bool) -> Result<Reply> {
    let mut input = Vec::with_capacity(16 * 1024);
    std::io::stdin()
        .take(MAX_EVENT_BYTES + 1)
        .read_to_end(&mut input)?;
    ensure!(!has_flags, "it takes no arguments");
    ensure!(
        input.len() as u64 <= MAX_EVENT_BYTES,
        "the event is larger than 16 MiB"
    );
    let json = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&input);
    let common: Common = serde_json::from_slice(json)?;
    let name = common.hook_event_name.0.as_str();
    if name == "Ping" {
        let mut reply = Reply::default();
        reply.version = Some(env!("CARGO_PKG_VERSION"));
        return Ok(reply);
    }
    let Some((event, place)) = Event::parse(name, json)? else {
        return Ok(Reply::default());
    };
    crate::call::set_key(text(&common.hash_key).unwrap_or_default());
    let whose = text(&common.session_id).zip(text(&common.cwd));
    let (id, cwd) = whose.context("session_id or cwd is missing")?;
    let sender = Sender {
        id: &safe::printable(id),
        cwd,
        common: &common,
    };
    if common.has_window() {
        crate::wording::window::enter();
    }
    let handled = panic::catch_unwind(AssertUnwindSafe(|| Hook::run(env, sender, &event)));
    let failure = match handled {
        Ok(Ok(mut reply)) => {
            reply.acknowledged = common.acknowledge;
            return Ok(reply);
        }
        Ok(Err(error)) => Some(error),
        Err(_) => None,
    };
    failure
        .as_ref()
        .inspect(|error| env.log_error(place, error));
    Ok(match event {
        Event::PreRequest(_) | Event::PreCall => budgets::unchecked(env, sender, failure),
        _ => Reply::default(),
    })
}
