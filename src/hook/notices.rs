//! Which notices the person gets. Most are for once a session, or once ever.

use super::run::Hook;
use crate::call::digest;
use crate::say;
use crate::session::Effect;
use crate::toolprune::way_back;
use crate::wording::{effects, settings};

impl Hook<'_> {
    pub fn tell_of(&mut self, effect: &Effect) {
        if let Effect::CannotRoute(lack) = effect {
            return self.tell_of_lack(lack);
        }
        let is_subagent = self.record.top.is_some();
        let Some(mut text) = effects::notice(
            effect,
            is_subagent,
            self.sender.common.is_headless(),
            &self.resolved,
        ) else {
            return;
        };
        match effect {
            Effect::HideTools(plan) => {
                let groups: Vec<String> = way_back::groups(&plan.hidden)
                    .into_keys()
                    .map(str::to_owned)
                    .collect();
                let activity = self
                    .env
                    .store
                    .activity(&self.record.repository.key)
                    .load_or_default();
                let announced = self
                    .attempt("hook/activity", activity)
                    .unwrap_or_default()
                    .announced;
                if groups.iter().all(|group| announced.contains(group)) {
                    return;
                }
                self.record.announcing = groups;
            }
            Effect::Compact { is_auto: true, .. } if self.is_first_time("compaction") => {
                text = say!("compacting-first-time", text = text);
            }
            _ => {}
        }
        self.reply.tell_person(&say!("notice", text = text));
    }

    /// A prompt shows that the person was there to be told of the hidden tools.
    pub fn note_announced(&mut self) {
        let groups = std::mem::take(&mut self.record.announcing);
        if !groups.is_empty() && !self.record.is_at_a_task() {
            let activity = self.env.store.activity(&self.record.repository.key);
            self.attempt(
                "hook/activity",
                activity.update(|activity| activity.announced.extend(groups)),
            );
        }
    }

    /// Settings that were not understood, since one may be a budget, and effects that the log did not show.
    pub fn tell_of_problems(&mut self, price_problem: Option<String>) {
        if self.record.top.is_some() {
            return;
        }
        let ours = self
            .resolved
            .warnings
            .iter()
            .filter(|warning| warning.is_surely_ours() && !warning.is_the_checkouts());
        let mut problems: Vec<String> = ours.map(settings::warning).collect();
        problems.extend(price_problem.filter(|_| self.resolved.settings.has_money_budget()));
        if !problems.is_empty() && self.record.account.is_news(digest(&problems).to_string()) {
            let text = say!("settings-in-session", problems = problems.join("; "));
            self.reply.tell_person(&say!("notice", text = text));
        }
        self.tell_of_checkout();
        if self.gate.is_on() && self.record.account.is_news("missed effects".to_owned()) {
            let host = self.attempt("hook/host", self.env.store.host().load_or_default());
            for mechanism in host.unwrap_or_default().missed {
                if self.is_first_time(&format!("missed {}", serde_json::json!(mechanism))) {
                    let text = say!("missed-in-session", what = effects::missed(mechanism));
                    self.reply.tell_person(&say!("notice", text = text));
                }
            }
        }
    }

    /// What is ignored in `.te.json`, once a session.
    fn tell_of_checkout(&mut self) {
        if !self.gate.is_on() || !self.record.account.is_news("checkout".to_owned()) {
            return;
        }
        let mut warnings = self.resolved.warnings.clone();
        warnings.retain(|warning| warning.is_the_checkouts());
        warnings.extend(self.env.refused_facts(&self.record.repository));
        for text in settings::warnings(&warnings) {
            self.reply.tell_person(&say!("notice", text = text));
        }
    }

    /// Whether the person has never been told this, in any session. It counts as told from now on.
    pub fn is_first_time(&self, what: &str) -> bool {
        let noted = self
            .env
            .store
            .host()
            .update(|host| host.said.insert(what.to_owned()));
        self.attempt("hook/host", noted).unwrap_or(true)
    }
}
