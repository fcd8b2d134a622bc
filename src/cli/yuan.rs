//! Suggests yuan, once, to a person who most likely pays in it.

use super::context::Context;
use crate::messages::{self, Language};
use crate::say;

pub fn suggest(context: &mut Context) {
    let is_chinese = [messages::language(), Language::of_system()].contains(&Language::Chinese);
    let has_chosen = context.env.settings(None).given.contains_key("currency");
    if !is_chinese || has_chosen {
        return;
    }
    let host = context.env.store.host();
    let is_first_time = host.update(|host| host.said.insert("yuan".to_owned()));
    if is_first_time.unwrap_or(true) {
        context.out.line("");
        context.out.line(say!("suggest-yuan"));
    }
}
