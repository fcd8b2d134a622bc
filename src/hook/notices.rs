//! Which notices the person gets. Most are for once a session, or once ever.

use super::run::Hook;
use crate::call::digest;
use crate::mechanisms::tools::way_back;
use crate::say;
use crate::session::{Effect, ToolPlan};
use crate::wording::{Announcement, effects, settings};

impl Hook<'_> {
    pub fn tell_of(&mut self, effect: &Effect) {
        // Asked first, since wording anything loads all the messages.
        let is_news = match effect {
            Effect::HideTools(plan) => self.is_announcing(plan),
            Effect::CacheLoss(_) => self.is_news("cache".to_owned()),
            Effect::CannotRoute(what) => self.is_news(digest([format!("{what:?}")]).to_string()),
            _ => true,
        };
        if !is_news {
            return;
        }
        let is_subagent = self.record.top.is_some();
        let is_headless = self.sender.common.is_headless();
        let announcement = effects::announce(effect, is_subagent, is_headless, &self.resolved);
        if let Some(announcement) = announcement {
            self.reply.announce(announcement);
        }
        if matches!(effect, Effect::Compact { is_auto: true, .. })
            && self.is_first_time("compaction")
        {
            self.tell(say!("lead-first-compaction"), say!("compacting-first-time"));
        }
    }

    fn tell(&mut self, lead: String, text: String) {
        self.reply.announce(Announcement::lasting(lead, text));
    }

    /// Whether the plan hides a group that the person has not heard of.
    fn is_announcing(&mut self, plan: &ToolPlan) -> bool {
        let groups = way_back::groups(&plan.hidden);
        let groups: Vec<String> = groups.into_keys().map(str::to_owned).collect();
        let activity = self.env.store.activity(&self.record.repository.key);
        let activity = self.attempt("hook/activity", activity.load_or_default());
        let announced = activity.unwrap_or_default().announced;
        let has_news = groups.iter().any(|group| !announced.contains(group));
        if has_news {
            self.record.announcing = groups;
        }
        has_news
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
            self.tell(say!("lead-settings"), text);
        }
        let common = self.sender.common;
        let has_old_shim = common.profile.is_some() && common.hash_key.is_none();
        if has_old_shim && self.record.account.is_news("old shim".to_owned()) {
            self.tell(say!("lead-old-shim"), say!("old-shim"));
        }
        self.tell_of_checkout();
        if self.gate.is_on() && self.record.account.is_news("missed effects".to_owned()) {
            let host = self.attempt("hook/host", self.env.store.host().load_or_default());
            for mechanism in host.unwrap_or_default().missed {
                if self.is_first_time(&format!("missed {}", serde_json::json!(mechanism))) {
                    let text = say!("missed-in-session", what = effects::missed(mechanism));
                    self.tell(say!("lead-missed"), text);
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
            self.tell(say!("lead-checkout"), text);
        }
    }

    /// Whether the person has not been told this in the session, however many subagents it starts.
    pub fn is_news(&mut self, what: String) -> bool {
        let is_news = self.with_account(|account, _| Ok(account.is_news(what)));
        self.attempt("hook/notice", is_news).unwrap_or(true)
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
