//! Turns each of the shim's events into the engine's.

use super::run::Hook;
use super::wire::{self, Billed, Event, StartSource, model_id, text};
use crate::call::{Call, Reading, safe};
use crate::dsh::call::ToolResult;
use crate::dsh::{prompts, tools};
use crate::money::budget::Next;
use crate::session::{self, Repetition, Sent, Start, StartKind, Step};
use crate::store::tail::Item;
use anyhow::Result;
use std::path::Path;

impl Hook<'_> {
    pub fn handle(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::SessionStart(start) if start.source == StartSource::Compact => {
                self.on_compacted(start)
            }
            Event::SessionStart(start) => self.on_start(start),
            Event::Prompt(prompt) => self.on_prompt(prompt),
            Event::Route(proposal) => self.step(session::Event::Route {
                proposal,
                is_headless: self.sender.common.is_headless(),
            }),
            Event::PreRequest(request) => self.on_request(request),
            Event::Waiting => self.on_waiting(),
            Event::Usage => {
                self.enter_reported();
                Ok(())
            }
            Event::PreCall => {
                let has_no_session = self.sender.common.no_session;
                let next = if has_no_session {
                    Next::Sessionless
                } else {
                    Next::Call
                };
                self.check_budgets(next, None, &self.env.prices().0)
            }
            Event::SummaryFailed(failed) => self.step(match failed.flaw {
                Some(flaw) if failed.kept => session::Event::PoorSummaryKept(flaw),
                flaw => session::Event::SummaryFailed {
                    is_unasked: failed.unasked,
                    flaw,
                },
            }),
            Event::Repetition(found) => self.on_repetition(found),
            Event::ToolResult(result) => self.on_result(result),
            Event::ToolsWanted(wanted) => self.on_tools_wanted(wanted),
            Event::ModelAnswer(answer) => self.on_model_answer(answer),
            Event::Stop(stop) => self.on_stop(stop),
            Event::SessionEnd(stop) => {
                self.on_stop(stop)?;
                self.add_closing_line()
            }
        }
    }

    fn on_start(&mut self, event: &wire::SessionStart) -> Result<()> {
        let common = self.sender.common;
        let facts_lost = event.facts_lost;
        let kind = match event.source {
            StartSource::Startup if event.seeded => StartKind::Forked { facts_lost },
            StartSource::Startup => StartKind::Fresh,
            StartSource::Preset => StartKind::PresetChanged,
            StartSource::FirstPrompt => StartKind::FirstPrompt,
            StartSource::Resume | StartSource::Compact => StartKind::Resumed { facts_lost },
        };
        if matches!(kind, StartKind::PresetChanged | StartKind::FirstPrompt) {
            // Nothing of the first plan was ever sent.
            self.record.announcing.clear();
            self.record.changes.0.clear();
        }
        let describe = |tool: &wire::ToolSize| {
            safe::is_tool_name(&tool.name.0).then(|| tools::describe(&tool.name.0, tool.bytes))
        };
        let names = |names: &Vec<_>| {
            names
                .iter()
                .map(|name: &crate::dsh::text::Text| name.0.clone())
                .collect()
        };
        let parent = self
            .parent
            .take()
            .filter(|_| event.source == StartSource::Startup);
        let is_subagent = common.subagent || self.record.top.is_some();
        self.step(session::Event::Start(Start {
            kind,
            is_subagent,
            parent: parent.as_ref().map(|parent| &parent.session),
            catalog: event
                .tools
                .as_ref()
                .map(|tools| tools.iter().filter_map(describe).collect()),
            offered: event.offered_tools.as_ref().map(names),
            features: &common.features,
        }))?;
        if !is_subagent && !self.record.is_at_a_task() {
            self.note_surroundings();
            self.is_fold_due = event.source == StartSource::Startup && self.is_enabled();
        }
        Ok(())
    }

    /// What must be on disk before it is needed: for a rename, for a `te` that hangs, and for `te doctor`.
    fn note_surroundings(&self) {
        let env = self.env;
        let common = self.sender.common;
        self.attempt(
            "hook/checkout",
            env.remember_checkout(Path::new(self.sender.cwd)),
        );
        self.attempt("hook/budgeted", env.list_budgets([&self.record.repository]));
        if let Some(features) = &common.features.0 {
            let profile = text(&common.profile)
                .filter(|name| safe::is_tool_name(name))
                .unwrap_or("unnamed");
            let noted = env
                .store
                .host()
                .adjust(|host| drop(host.profiles.insert(profile.to_owned(), features.clone())));
            self.attempt("hook/host", noted);
        }
    }

    fn on_compacted(&mut self, event: &wire::SessionStart) -> Result<()> {
        let past = event.summarised.as_ref().map(|sent| self.read_past(sent));
        self.step(session::Event::Compacted {
            is_unasked: event.unasked,
            past: past.unwrap_or_default(),
            request: self.sent(&event.last_request).map(|sent| sent.request),
            features: &self.sender.common.features,
        })
    }

    fn on_prompt(&mut self, event: &wire::Prompt) -> Result<()> {
        // They belong to the turn that has just ended.
        self.enter_reported();
        let common = self.sender.common;
        let parent = text(&common.parent_session_id).filter(|_| common.subagent);
        let kind = text(&event.source_kind).unwrap_or("user");
        let origin = prompts::origin(kind, text(&event.sender_session_id), parent);
        let Some(origin) = origin else { return Ok(()) };
        self.record.account.start_turn();
        self.note_announced();
        let text = text(&event.prompt).unwrap_or_default();
        self.step(session::Event::Prompt { origin, text })
    }

    fn on_request(&mut self, event: &wire::PreRequest) -> Result<()> {
        let (prices, price_problem) = self.env.prices();
        let next = Next::Step(self.sender.id, event.turn.zip(event.step));
        self.check_budgets(next, model_id(&event.provider, &event.model), &prices)?;
        self.tell_of_problems(price_problem);
        let account = &mut self.record.account;
        account.holds_prompt = self.reply.is_stop() && (account.holds_prompt || event.has_prompt);
        if self.reply.is_stop() {
            return Ok(());
        }
        self.step(session::Event::Step(Step {
            last_request: self.sent(&event.last_request),
            model: model_id(&event.provider, &event.model),
            is_headless: self.sender.common.is_headless(),
            has_recall: event.has_recall,
            features: &self.sender.common.features,
            prices: &prices,
            habits: &self.env.habits(),
        }))?;
        let offered = self.offer_distillers_request();
        self.attempt("hook/distiller", offered);
        Ok(())
    }

    fn on_waiting(&mut self) -> Result<()> {
        let prices = self.env.prices().0;
        self.step(session::Event::Waiting(&prices, &self.env.habits()))
    }

    fn on_repetition(&mut self, event: &wire::Repetition) -> Result<()> {
        self.step(session::Event::Repetition(Repetition {
            unit_bytes: event.unit.0.len() as u64,
            bytes: event.bytes,
            reasoning_bytes: event.reasoning_bytes,
            max_tokens: event.max_tokens,
        }))
    }

    fn on_result(&mut self, event: &wire::ToolResult) -> Result<()> {
        if !self.gate.is_on() {
            return Ok(());
        }
        let call = call_of(event, self.sender.cwd, &mut self.record.shell_directory);
        let place = self.env.place(&self.record.repository);
        self.step(session::Event::Call(&Reading::of(&call, &place)))
    }

    fn on_tools_wanted(&mut self, event: &wire::ToolsWanted) -> Result<()> {
        let hidden = event
            .hidden_tools
            .iter()
            .map(|name| tools::describe(&name.0, 0));
        let group = text(&event.group).unwrap_or_default();
        self.step(session::Event::ToolsWanted {
            group,
            hidden: hidden.collect(),
        })
    }

    fn on_stop(&mut self, event: &wire::Stop) -> Result<()> {
        self.enter_reported();
        self.is_fold_due |= self.is_enabled();
        let log = text(&event.transcript_path).filter(|path| !path.is_empty());
        let elsewhere = log.filter(|log| !Path::new(log).starts_with(self.env.dsh.sessions()));
        if let Some(log) = elsewhere.filter(|_| self.is_enabled()) {
            let items = [Item::Log(log.into())];
            let noted = self.env.store.lock_tail().and_then(|it| it.append(&items));
            self.attempt("hook/fold", noted);
        }
        let last_request = self.sent(&event.last_request);
        self.step(session::Event::TurnEnded { last_request })
    }

    fn sent(&self, billed: &Option<Billed>) -> Option<Sent> {
        billed.as_ref().map(|billed| Sent {
            request: billed.request(self.env.now_ms),
            changed: billed.changed.clone(),
        })
    }
}

pub fn call_of(event: &wire::ToolResult, cwd: &str, shell_directory: &mut Option<String>) -> Call {
    let result = ToolResult {
        tool: text(&event.tool_name).unwrap_or_default(),
        arguments: event.tool_input.map_or("", |input| input.get()),
        text: text(&event.tool_response).unwrap_or_default(),
        images: event.images.iter().map(|id| id.0.as_str()).collect(),
        exit_code: event.exit_code,
        is_error: event.is_error,
        error_code: text(&event.error_code),
        step: event.turn.zip(event.step).filter(|_| !event.nested),
        session_directory: cwd,
        tool_directory: text(&event.tool_cwd),
    };
    result.to_call(shell_directory)
}
