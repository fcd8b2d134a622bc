//! A tool call has its result: a hint, a nudge, or a hidden tool that was wanted.

use super::visit::Visit;
use super::wire::text;
use crate::call::{Call, Reading};
use crate::dsh::call::ToolResult;
use crate::dsh::tools::failed_for_want_of;
use crate::loopguard::Decision;
use crate::session::guard_speaks;
use crate::toolprune::way_back;
use anyhow::Result;

pub fn handle(visit: &mut Visit) -> Result<()> {
    let event = visit.event;
    let result = ToolResult {
        tool: text(&event.tool_name).unwrap_or_default(),
        arguments: event.tool_input.map_or("", |input| input.get()),
        text: text(&event.tool_response).unwrap_or_default(),
        exit_code: event.exit_code,
        is_error: event.is_error == Some(true),
        error_code: text(&event.error_code),
        step: event
            .turn
            .zip(event.step)
            .filter(|_| event.nested != Some(true)),
        session_directory: visit.cwd,
        tool_directory: text(&event.tool_cwd),
    };
    let (call, place) = (
        result.to_call(&mut visit.record.shell_directory),
        visit.env.place(&visit.record.repository),
    );
    let reading = Reading::of(&call, &place);
    bring_back_tools(visit, &call);
    // Most calls have no trouble, and are spared reading what the repository knows.
    if !reading.errors.is_empty() && visit.settings.microskills.has_free_facts() {
        let memory = visit.env.memory(&visit.record.repository)?;
        let hint = visit
            .record
            .live
            .hint(&reading, &memory.outlook(&visit.settings));
        if let Some(hint) = hint.filter(|hint| visit.note("hint", hint, !visit.settings.shadow)) {
            visit.tell_model("hint", &hint);
        }
    }
    let who = if visit.record.top.is_some() {
        "a subagent"
    } else {
        "the agent"
    };
    let speaks = guard_speaks(&visit.settings);
    match visit.record.live.watch(&reading, &visit.settings) {
        Some(Decision::Nudge(found)) if visit.note("nudge", &found.reason(), speaks) => {
            let reason = found.reason();
            visit.tell_model("nudge", &found.nudge());
            visit.tell_person(&format!("te: nudged {who} to change approach: {reason}."));
        }
        Some(Decision::Notice(found)) if visit.note("notice", &found.reason(), speaks) => {
            let reason = found.reason();
            visit.tell_person(&format!(
                "te: {who} still looks stuck after a nudge: {reason}. It runs on unless you stop it."
            ));
        }
        _ => {}
    }
    Ok(())
}

fn bring_back_tools(visit: &mut Visit, call: &Call) {
    let hidden = &visit.record.plan.hidden;
    let called: Vec<&str> = hidden
        .iter()
        .map(|tool| tool.name.as_str())
        .filter(|name| failed_for_want_of(call, name))
        .collect();
    let wanted = way_back::named_in(hidden, &called.join(" "));
    if !wanted.is_empty() {
        visit.tell_model("tools", &way_back::answer(&wanted, &[]));
        visit.show_tools(wanted);
    }
}
