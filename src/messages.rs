//! Text for people, from the Fluent files in `locales/`. Nothing is parsed until something is said.

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use std::sync::{Mutex, OnceLock, PoisonError};

/// `say!("sessions-read", count = 3)` gives that message in the person's language.
#[macro_export]
macro_rules! say {
    ($id:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::messages::format(
            $id,
            vec![$((stringify!($name), $crate::messages::Argument::value(&$value))),*],
        )
    };
}

macro_rules! sources {
    ($($area:literal),+) => {
        const ENGLISH: &[&str] = &[$(include_str!(concat!("../locales/en/", $area, ".ftl"))),+];
        const CHINESE: &[&str] = &[$(include_str!(concat!("../locales/zh-CN/", $area, ".ftl"))),+];
    };
}

sources!(
    "common", "session", "settings", "install", "doctor", "learning", "facts", "money", "trial",
    "team", "help", "panel", "checkout", "save"
);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    English,
    Chinese,
}

static CHOSEN: Mutex<Option<Language>> = Mutex::new(None);
static FIND_COMMAND: OnceLock<fn() -> String> = OnceLock::new();
static COMMAND: OnceLock<String> = OnceLock::new();
static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; 2] = [const { OnceLock::new() }; 2];

impl Language {
    /// From a tag such as `zh-CN` or `en_US`.
    pub fn of_tag(tag: &str) -> Self {
        if tag.to_ascii_lowercase().starts_with("zh") {
            Self::Chinese
        } else {
            Self::English
        }
    }

    pub fn of_system() -> Self {
        Self::of_tag(&sys_locale::get_locale().unwrap_or_default())
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
        }
    }

    pub fn sources(self) -> &'static [&'static str] {
        match self {
            Self::English => ENGLISH,
            Self::Chinese => CHINESE,
        }
    }

    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        BUNDLES[self as usize].get_or_init(|| self.parse())
    }

    fn parse(self) -> FluentBundle<FluentResource> {
        let tag = self.tag().parse().expect("the tag is valid");
        let mut bundle = FluentBundle::new_concurrent(vec![tag]);
        // The marks that isolate a value would show in a terminal.
        bundle.set_use_isolating(false);
        for source in self.sources() {
            let resource = FluentResource::try_new((*source).to_owned());
            bundle.add_resource_overriding(resource.expect("the messages are valid"));
        }
        bundle
    }
}

/// For all that is said from now on.
pub fn choose(language: Language) {
    *CHOSEN.lock().unwrap_or_else(PoisonError::into_inner) = Some(language);
}

/// The system's, unless another was chosen.
pub fn language() -> Language {
    let mut chosen = CHOSEN.lock().unwrap_or_else(PoisonError::into_inner);
    *chosen.get_or_insert_with(Language::of_system)
}

/// How the person runs `te`. Every message can name it as `$te`.
/// Finding out searches PATH, so it waits until something is said.
pub fn set_command(find: fn() -> String) {
    let _ = FIND_COMMAND.set(find);
}

/// A message that holds no values, by an id that is not written out at this place.
pub fn plain(id: &str) -> String {
    format(id, Vec::new())
}

/// The same, if this language has it.
pub fn find(id: &str) -> Option<String> {
    language().bundle().has_message(id).then(|| plain(id))
}

pub fn format(id: &str, values: Vec<(&'static str, FluentValue<'static>)>) -> String {
    let mut arguments = FluentArgs::from_iter(values);
    let command = FIND_COMMAND.get().map(|find| COMMAND.get_or_init(find));
    arguments.set("te", command.map_or("te", String::as_str));
    let bundle = language().bundle();
    let Some(pattern) = bundle.get_message(id).and_then(|message| message.value()) else {
        return id.to_owned();
    };
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, Some(&arguments), &mut errors);
    debug_assert!(errors.is_empty(), "{id}: {errors:?}");
    text.into_owned()
}

/// What a message can hold. Only a whole number chooses a plural; the caller formats all else.
pub trait Argument {
    fn value(&self) -> FluentValue<'static>;
}

impl<T: Argument + ?Sized> Argument for &T {
    fn value(&self) -> FluentValue<'static> {
        (**self).value()
    }
}

macro_rules! arguments {
    (counts: $($count:ty),+; texts: $($text:ty),+) => {
        $(impl Argument for $count {
            fn value(&self) -> FluentValue<'static> {
                (*self).into()
            }
        })+
        $(impl Argument for $text {
            fn value(&self) -> FluentValue<'static> {
                self.to_string().into()
            }
        })+
    };
}

arguments!(
    counts: u32, u64, usize, i32, i64;
    texts: str, String, bool, std::borrow::Cow<'_, str>, std::path::Display<'_>, crate::config::Money
);
