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
}

/// What the host would do by itself, and what it could do.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Proposal {
    pub route: Route,
    /// That of a subagent's parent.
    pub parent: Option<Route>,
    /// What DSH gives a session for which nothing was chosen.
    pub saved_default: Option<Route>,
    /// The person picked it for this session.
    pub is_picked: bool,
    /// The route's model and the one that was asked about, if its provider has them.
    pub models: Vec<Model>,
}

/// A setting that cannot be followed.
#[derive(Clone, Debug, PartialEq)]
pub enum Unavailable {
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
    #[serde(alias = "hosts")]
    LeftToDsh,
    /// The settings ask for these, and DSH has not yet said what it offers.
    Wanted {
        model: Option<String>,
        effort: Effort,
    },
    #[serde(alias = "fixed")]
    Changed { from: Route, to: Route },
}

/// What `te` sends in place of DSH's own choice. Each is spelled as its setting is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SetByTe {
    pub model: Option<String>,
    pub effort: Option<String>,
}

/// As a setting's value, `off` means that it is not set.
fn as_setting(effort: &str) -> String {
    if effort == "off" { "none" } else { effort }.to_owned()
}

impl SetByTe {
    fn between(from: &Route, to: &Route) -> Self {
        let effort = to.effort.as_deref().filter(|_| to.effort != from.effort);
        Self {
            model: (to.model != from.model).then(|| to.model.clone()),
            effort: effort.map(as_setting),
        }
    }
}

impl Routing {
    /// `None` before the first request, and once the person has picked another.
    pub fn set_by_te(&self) -> Option<SetByTe> {
        match self {
            Self::Changed { from, to } => Some(SetByTe::between(from, to)),
            Self::LeftToDsh | Self::Wanted { .. } => None,
        }
    }

    pub(super) fn on_start(&mut self, start: &Start, settings: &Settings) -> Option<Effect> {
        let is_settled = matches!(self, Self::Changed { .. });
        let is_blank = start.kind.is_blank();
        if is_blank && !is_settled {
            *self = Self::wanted(settings, start.is_subagent);
        }
        if let (StartKind::Forked { .. }, Some(parent)) = (start.kind, start.parent) {
            self.clone_from(&parent.routing);
        }
        if !is_blank && matches!(self, Self::Wanted { .. }) {
            *self = Self::LeftToDsh;
        }
        match self {
            Self::LeftToDsh => None,
            Self::Wanted { model, .. } => Some(Effect::AskRoute(Vec::from_iter(model.clone()))),
            Self::Changed { .. } => Some(Effect::AskRoute(Vec::new())),
        }
    }

    fn wanted(settings: &Settings, is_subagent: bool) -> Self {
        let (model, effort) = match is_subagent {
            true => (settings.subagent_model.clone(), settings.subagent_effort),
            false => (settings.model.clone(), settings.effort),
        };
        if model.is_none() && effort == Effort::Off {
            return Self::LeftToDsh;
        }
        Self::Wanted { model, effort }
    }

    pub(super) fn on_proposal(&mut self, proposal: &Proposal, is_headless: bool) -> Vec<Effect> {
        if proposal.is_picked {
            *self = Self::LeftToDsh;
        }
        match self.clone() {
            Self::Wanted { model, effort } => self.settle(proposal, model, effort),
            // A headless resume starts from DSH's saved default, which may have changed since.
            Self::Changed { from, to } if from == proposal.route || is_headless => {
                vec![Effect::Route { to, news: None }]
            }
            Self::Changed { .. } | Self::LeftToDsh => Vec::new(),
        }
    }

    fn settle(
        &mut self,
        proposal: &Proposal,
        model: Option<String>,
        effort: Effort,
    ) -> Vec<Effect> {
        let from = proposal.route.clone();
        let mut to = from.clone();
        let mut lacks = Vec::new();
        if !proposal.has_chosen_model() {
            lacks.extend(model.and_then(|model| proposal.set_model(&mut to, model)));
        }
        if effort != Effort::Off && !proposal.has_chosen_effort() {
            lacks.extend(proposal.set_effort(&mut to, effort));
        }
        let mut effects = Vec::from_iter(lacks.into_iter().map(Effect::CannotRoute));
        *self = Self::LeftToDsh;
        if to != from {
            effects.push(Effect::Route {
                to: to.clone(),
                news: Some(SetByTe::between(&from, &to)),
            });
            *self = Self::Changed { from, to };
        }
        effects
    }
}

impl Proposal {
    fn model(&self, name: &str) -> Option<&Model> {
        self.models.iter().find(|model| model.name == name)
    }

    /// A subagent starts on its parent's route and any other session on DSH's default, unless it was given another.
    fn inherited(&self) -> &Route {
        let inherited = self.parent.as_ref().or(self.saved_default.as_ref());
        inherited.unwrap_or(&self.route)
    }

    fn has_chosen_model(&self) -> bool {
        let inherited = self.inherited();
        inherited.provider != self.route.provider || inherited.model != self.route.model
    }

    fn has_chosen_effort(&self) -> bool {
        let effort = &self.route.effort;
        effort.is_some() && (self.has_chosen_model() || *effort != self.inherited().effort)
    }

    fn set_model(&self, route: &mut Route, name: String) -> Option<Unavailable> {
        let Some(model) = self.model(&name) else {
            return Some(Unavailable::Model {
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

    fn set_effort(&self, route: &mut Route, effort: Effort) -> Option<Unavailable> {
        let model = self.model(&route.model);
        let offered = model.map(|model| model.efforts.clone()).unwrap_or_default();
        let effort = effort.show();
        match offered.iter().find(|name| as_setting(name) == effort) {
            Some(name) => {
                route.effort = Some(name.clone());
                None
            }
            None => Some(Unavailable::Effort {
                effort,
                model: route.model.clone(),
                offered: offered.iter().map(|name| as_setting(name)).collect(),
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
        };
        Proposal {
            route: route(own),
            parent: parent.map(route),
            saved_default: Some(route(own)),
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

    fn sent(routing: &mut Routing, proposal: &Proposal, is_headless: bool) -> Option<Route> {
        match routing.on_proposal(proposal, is_headless).as_slice() {
            [] => None,
            [Effect::Route { to, .. }] => Some(to.clone()),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_setting_beats_the_saved_default_and_nothing_that_was_chosen_for_the_session() {
        let high = Some("pro high");
        let table = [
            ("effort=low", "pro", None, Some("pro low")),
            ("effort=none", "pro", None, Some("pro off")),
            ("effort=off", "pro", None, None),
            ("effort=low", "pro high", None, Some("pro low")),
            ("effort=low", "pro max", None, Some("pro low")),
            ("model=flash", "pro max", None, Some("flash max")),
            ("model=plain", "pro max", None, Some("plain")),
            ("model=pro", "pro max", None, None),
            ("model=flash", "pro high", high, None),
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
                sent(&mut routing, &proposal(own, parent), false),
                expected.map(route),
                "{setting} on {own}"
            );
        }
        for (setting, given) in [("model=flash", "plain"), ("effort=low", "pro high")] {
            let by_a_program = Proposal {
                route: route(given),
                ..proposal("pro max", None)
            };
            let mut routing = wanting(setting, false);
            assert_eq!(sent(&mut routing, &by_a_program, false), None);
        }
    }

    #[test]
    fn what_the_model_lacks_is_said_and_left_alone() {
        for (setting, own, parent) in [
            ("effort=medium", "pro", None),
            ("effort=low", "plain", None),
            ("effort=low", "unlisted", None),
            ("model=flsh", "pro", None),
            ("subagent_model=flsh", "pro", Some("pro")),
        ] {
            let mut routing = wanting(setting, parent.is_some());
            let effects = routing.on_proposal(&proposal(own, parent), false);
            assert!(matches!(effects[..], [Effect::CannotRoute(_)]), "{setting}");
            assert_eq!(routing, Routing::LeftToDsh);
        }
    }

    #[test]
    fn a_route_holds_until_the_person_picks_another() {
        let mut routing = wanting("effort=low", false);
        let mut usual = proposal("pro", None);
        let low = Some(route("pro low"));
        assert_eq!(sent(&mut routing, &usual, false), low);
        assert_eq!(sent(&mut routing, &usual, false), low);
        assert_eq!(sent(&mut routing, &proposal("flash", None), false), None);
        assert_eq!(sent(&mut routing, &proposal("flash", None), true), low);
        assert_eq!(routing.set_by_te().unwrap().effort.unwrap(), "low");
        usual.is_picked = true;
        assert_eq!(sent(&mut routing, &usual, false), None);
        assert_eq!(routing.set_by_te(), None);
    }
}
