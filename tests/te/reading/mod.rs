//! The reading of one tool call.

mod commands;
mod outputs;

use crate::support::{Use, oracle, pwsh, sh};
use te::call::error::Class;
use te::call::report::{Report, Verdict};
use te::call::shell::{Dialect, MAX_BYTES, scan};
use te::call::vocabulary::Intent;
use te::call::{Call, MAX_OUTPUT_BYTES, Place, Reading, Status};
use te::dsh::call::ToolResult;

pub fn call_of(used: &Use) -> Call {
    let result = ToolResult {
        tool: &used.tool,
        arguments: &used.input.to_string(),
        text: &used.text,
        images: Vec::new(),
        exit_code: used.exit,
        is_error: used.error.is_some(),
        error_code: used.error.as_deref(),
        step: None,
        session_directory: "/project",
        tool_directory: None,
    };
    result.to_call(&mut None)
}

fn reading<R>(used: &Use, look: impl FnOnce(&Reading) -> R) -> R {
    look(&Reading::of(
        &call_of(used),
        &Place {
            root: "/project".into(),
            home: "/home/me".into(),
        },
    ))
}

fn failure(used: &Use) -> Option<u64> {
    reading(used, |reading| reading.failure)
}
