//! The flags that may be taught. It is an allow-list, because a flag that cures an error may do so by overriding it.

use super::fact::Remedy;
use crate::call::run::Run;
use crate::call::safe;
use crate::call::vocabulary::{Ecosystem, is_listed};

/// Each chooses what to build or run, by a plain name.
const CHOOSING_FLAGS: &str = "tags,features,mod,buildvcs,bin,p,package,project,std,jsx,import-mode,settings,config,env,target,\
    profile,rootdir,format,mode,platform,framework";

const MAX_ARGUMENTS: usize = 24;

/// A run's teachable flags, each as the one or two words that it takes.
pub fn flags(run: &Run) -> impl Iterator<Item = String> {
    let arguments = run.arguments.len().min(MAX_ARGUMENTS);
    (0..arguments).filter_map(|index| flag_at(run, index))
}

/// Those flags as remedies for `form`.
pub fn remedies(run: &Run, form: &str) -> impl Iterator<Item = Remedy> {
    flags(run).map(|flag| Remedy::Flag {
        form: form.to_owned(),
        flag,
    })
}

fn flag_at(run: &Run, index: usize) -> Option<String> {
    let word = &run.arguments[index];
    let text = word.text.as_str();
    if !word.is_option() || word.expands || !safe::is_token(text) {
        return None;
    }
    let links_library = text.starts_with("-l") || text == "-pthread";
    if run.ecosystem == Ecosystem::Native && links_library {
        return Some(text.to_owned());
    }
    if let Some((name, value)) = text.split_once('=') {
        return chooses(run, name, value).then(|| text.to_owned());
    }
    let value = run.arguments.get(index + 1).filter(|next| !next.expands)?;
    chooses(run, text, &value.text).then(|| format!("{text} {}", value.text))
}

fn chooses(run: &Run, option: &str, value: &str) -> bool {
    let may_be_password = option == "-p" && run.tool() != "cargo";
    let is_known = is_listed(CHOOSING_FLAGS, option.trim_start_matches('-')) && !may_be_password;
    is_known && !value.starts_with('-') && safe::is_plain_value(value)
}
