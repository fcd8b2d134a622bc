//! A session's effort and model. They are settled once, before its first request, since a change loses the cache.

use super::{Effect, Start, StartKind};
use crate::config::{Effort, Settings, Value};
use serde::{Deserialize, Serialize};

/// Where a request goes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Route {
    pub provider: String,
    pub model: String,
    /// `None` leaves it to the model.
    pub effort: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Model {
    pub name: String,
    pub efforts: Vec<String>,
    pub default_effort: Option<String>,
}

/// What the host would do by itself, and what it could do.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Proposal {
    pub route: Route,
    /// That of a subagent's parent.
    pub parent: Option<Route>,
    /// The person picked it for this session.
    pub is_picked: bool,
    /// The route's model and the one that was asked about, if its provider has them.
    pub models: Vec<Model>,
}

/// A setting that cannot be followed.
#[derive(Clone, Debug, PartialEq)]
pub enum Lack {
    Model {
        model: String,
        provider: String,
    },
    Effort {
        effort: String,
        model: String,
        offered: Vec<String>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Routing {
    #[default]
    Hosts,
    Wanted {
        model: Option<String>,
        effort: Effort,
    },
    Fixed {
        from: Route,
        to: Route,
    },
}

impl Routing {
    pub(super) fn on_start(&mut self, start: &Start, settings: &Settings) -> Option<Effect> {
        let is_fixed = matches!(self, Self::Fixed { .. });
        match (start.kind, start.parent) {
            (StartKind::Fresh, _) if !is_fixed => *self = Self::wanted(settings, start.is_subagent),
            (StartKind::Forked { .. }, Some(parent)) => self.clone_from(&parent.routing),
            _ => {}
        }
        let has_history = !matches!(start.kind, StartKind::Fresh | StartKind::PresetChanged);
        if has_history && matches!(self, Self::Wanted { .. }) {
            *self = Self::Hosts;
        }
        match self {
            Self::Hosts => None,
            Self::Wanted { model, .. } => Some(Effect::AskRoute(Vec::from_iter(model.clone()))),
            Self::Fixed { .. } => Some(Effect::AskRoute(Vec::new())),
        }
    }

    fn wanted(settings: &Settings, is_subagent: bool) -> Self {
        let model = settings.subagent_model.clone().filter(|_| is_subagent);
        let effort = if is_subagent {
            settings.subagent_effort
        } else {
            settings.effort
        };
        if model.is_none() && effort == Effort::Off {
            return Self::Hosts;
        }
        Self::Wanted { model, effort }
    }

    pub(super) fn on_proposal(&mut self, proposal: &Proposal, is_headless: bool) -> Vec<Effect> {
        let mut lacks = Vec::new();
        if proposal.is_picked {
            *self = Self::Hosts;
        }
        if let Self::Wanted { model, effort } = self.clone() {
            let from = proposal.route.clone();
            let mut to = from.clone();
            if !proposal.has_chosen_model() {
                lacks.extend(model.and_then(|model| proposal.set_model(&mut to, model)));
            }
            if effort != Effort::Off && !proposal.has_chosen_effort(is_headless) {
                lacks.extend(proposal.set_effort(&mut to, effort));
            }
            *self = if to == from {
                Self::Hosts
            } else {
                Self::Fixed { from, to }
            };
        }
        let mut effects = Vec::from_iter(lacks.into_iter().map(Effect::CannotRoute));
        if let Self::Fixed { from, to } = self
            && *from == proposal.route
        {
            effects.push(Effect::Route(to.clone()));
        }
        effects
    }
}

impl Proposal {
    fn model(&self, name: &str) -> Option<&Model> {
        self.models.iter().find(|model| model.name == name)
    }

    /// A subagent starts on its parent's route, unless it was given another.
    fn has_chosen_model(&self) -> bool {
        let Route {
            provider, model, ..
        } = &self.route;
        let differs = |parent: &Route| parent.provider != *provider || parent.model != *model;
        self.parent.as_ref().is_some_and(differs)
    }

    fn has_chosen_effort(&self, is_headless: bool) -> bool {
        let effort = &self.route.effort;
        let unchosen = match &self.parent {
            Some(parent) if !self.has_chosen_model() => &parent.effort,
            // DSH's picker saves a model's default effort along with any model that was ever picked.
            None if !is_headless => self
                .model(&self.route.model)
                .map_or(&None, |model| &model.default_effort),
            _ => &None,
        };
        effort.is_some() && effort != unchosen
    }

    fn set_model(&self, route: &mut Route, name: String) -> Option<Lack> {
        let Some(model) = self.model(&name) else {
            return Some(Lack::Model {
                model: name,
                provider: route.provider.clone(),
            });
        };
        route
            .effort
            .take_if(|effort| !model.efforts.contains(effort));
        route.model = name;
        None
    }

    fn set_effort(&self, route: &mut Route, effort: Effort) -> Option<Lack> {
        let model = self.model(&route.model);
        let offered = model.map(|model| model.efforts.clone()).unwrap_or_default();
        // As a setting's value, `off` means that it is not set.
        let as_set = |name: &String| if name == "off" { "none" } else { name }.to_owned();
        let effort = effort.show();
        match offered.iter().find(|name| as_set(name) == effort) {
            Some(name) => {
                route.effort = Some(name.clone());
                None
            }
            None => Some(Lack::Effort {
                effort,
                model: route.model.clone(),
                offered: offered.iter().map(as_set).collect(),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(text: &str) -> Route {
        let mut words = text.split(' ').map(String::from);
        Route {
            provider: "p".into(),
            model: words.next().unwrap(),
            effort: words.next(),
        }
    }

    fn proposal(own: &str, parent: Option<&str>) -> Proposal {
        let model = |name: &str, efforts: &str| Model {
            name: name.into(),
            efforts: efforts.split_whitespace().map(String::from).collect(),
            default_effort: Some("high".into()),
        };
        Proposal {
            route: route(own),
            parent: parent.map(route),
            is_picked: false,
            models: vec![
                model("pro", "off low high max"),
                model("flash", "off low high max"),
                model("plain", ""),
            ],
        }
    }

    fn wanting(setting: &str, is_subagent: bool) -> Routing {
        let mut settings = Settings::default();
        let (key, value) = setting.split_once('=').unwrap();
        settings.set(key, value).unwrap();
        Routing::wanted(&settings, is_subagent)
    }

    #[test]
    fn a_setting_fills_in_only_what_nobody_chose() {
        let high = Some("pro high");
        let table = [
            ("effort=low", "pro", None, Some("pro low")),
            ("effort=none", "pro", None, Some("pro off")),
            ("effort=off", "pro", None, None),
            ("effort=low", "pro high", None, Some("pro low")),
            ("effort=low", "pro max", None, None),
            ("effort=low", "pro high", high, None),
            ("subagent_effort=low", "pro", None, None),
            ("subagent_effort=low", "pro high", high, Some("pro low")),
            ("subagent_effort=low", "pro max", high, None),
            ("subagent_effort=low", "flash", high, Some("flash low")),
            ("subagent_effort=low", "flash high", high, None),
            ("subagent_model=flash", "pro high", high, Some("flash high")),
            ("subagent_model=plain", "pro high", high, Some("plain")),
            ("subagent_model=flash", "plain", high, None),
        ];
        for (setting, own, parent, expected) in table {
            let mut routing = wanting(setting, parent.is_some());
            assert_eq!(
                routing.on_proposal(&proposal(own, parent), false),
                Vec::from_iter(expected.map(route).map(Effect::Route)),
                "{setting} on {own}"
            );
        }
        let headless = wanting("effort=low", false).on_proposal(&proposal("pro high", None), true);
        assert_eq!(headless, []);
    }

    #[test]
    fn what_the_model_lacks_is_said_and_left_alone() {
        for (setting, own, parent) in [
            ("effort=medium", "pro", None),
            ("effort=low", "plain", None),
            ("effort=low", "unlisted", None),
            ("subagent_model=flsh", "pro", Some("pro")),
        ] {
            let mut routing = wanting(setting, parent.is_some());
            let effects = routing.on_proposal(&proposal(own, parent), false);
            assert!(matches!(effects[..], [Effect::CannotRoute(_)]), "{setting}");
            assert_eq!(routing, Routing::Hosts);
        }
    }

    #[test]
    fn a_route_holds_until_the_person_picks_another() {
        let mut routing = wanting("effort=low", false);
        let mut usual = proposal("pro", None);
        let first = routing.on_proposal(&usual, false);
        assert_eq!(routing.on_proposal(&usual, false), first);
        assert_eq!(routing.on_proposal(&proposal("flash", None), false), []);
        usual.is_picked = true;
        assert_eq!(routing.on_proposal(&usual, false), []);
        assert_eq!(routing, Routing::Hosts);
    }
}
