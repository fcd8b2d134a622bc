//! Parts the person's answers from the model's questions, which DSH writes into one result.

use super::wire::{self, text};
use crate::mechanisms::compaction::quotes::{Choice, Speaker, Words};
use serde_json::Value;

const NOT_APPROVED: &str = "The user chose to keep planning";
const FEEDBACK: &str = "; their feedback: ";

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Of `ask_user_question`. One that nobody has answered yet has none.
pub fn answers(id: u64, asked: &Value, response: &str) -> Vec<Words> {
    let response: Value = serde_json::from_str(response).unwrap_or_default();
    let words = |answer: &Value| {
        let question = items(&asked["questions"]).find(|question| question["id"] == answer["id"]);
        let chosen = items(&answer["selected"]).filter_map(Value::as_str);
        Words {
            id,
            speaker: Speaker::Answer,
            text: answer["custom"].as_str().unwrap_or_default().to_owned(),
            question: question.map(with_options),
            choice: Some(Choice::Options(chosen.map(Into::into).collect())),
            ..Words::default()
        }
    };
    items(&response["answers"]).map(words).collect()
}

/// One that came after its wait was over is a message, which holds the questions too.
pub fn late_answers(message: &wire::Message) -> Vec<Words> {
    let asked = serde_json::from_str(&message.text.0).unwrap_or_default();
    answers(message.id, &asked, &message.text.0)
}

fn with_options(question: &Value) -> String {
    let mut text = question["question"].as_str().unwrap_or_default().to_owned();
    for option in items(&question["options"]) {
        let parts = [&option["label"], &option["description"]];
        let parts = Vec::from_iter(parts.into_iter().filter_map(Value::as_str));
        text += &format!("\n- {}", parts.join(": "));
    }
    text
}

/// Of `exit_plan_mode`, which fails where the person wants more planning.
pub fn plan_review(id: u64, input: &Value, result: &wire::ToolResult) -> Option<Words> {
    let response = text(&result.tool_response)?;
    let refusal = response.trim_start_matches("Error: ");
    let refusal = refusal
        .strip_prefix(NOT_APPROVED)
        .filter(|_| result.is_error);
    let is_approved = !result.is_error && response.starts_with("Plan approved");
    let feedback = refusal.and_then(|rest| rest.strip_prefix(FEEDBACK));
    (is_approved || refusal.is_some()).then(|| Words {
        id,
        speaker: Speaker::Answer,
        text: feedback.unwrap_or_default().to_owned(),
        question: input["plan"].as_str().map(Into::into),
        choice: Some(Choice::Plan { is_approved }),
        ..Words::default()
    })
}
