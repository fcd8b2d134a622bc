//! The flags that may be taught. It is an allow-list, because a flag that cures an error may do so by overriding it.

use crate::call::run::Run;
use crate::call::safe;
use crate::call::vocabulary::Ecosystem;

/// Each chooses what to build or run, by a plain name.
const CHOOSING_FLAGS: &str = "tags,features,mod,buildvcs,bin,p,package,project,std,jsx,import-mode,settings,config,env,target,\
    profile,rootdir,format,mode,platform,framework";

/// A run's teachable flags, each as the one or two words that it takes.
pub fn flags(run: &Run) -> impl Iterator<Item = String> {
    run.arguments
        .iter()
        .enumerate()
        .take(24)
        .filter_map(|(index, word)| {
            let text = Some(word.text.as_str())
                .filter(|text| text.starts_with('-') && !word.expands && safe::is_token(text))?;
            if run.ecosystem == Ecosystem::Native && (text.starts_with("-l") || text == "-pthread")
            {
                return Some(text.to_owned());
            }
            let next = || {
                run.arguments
                    .get(index + 1)
                    .filter(|next| !next.expands)
                    .map(|next| (text, ' ', next.text.as_str()))
            };
            let (name, joint, value) = text
                .split_once('=')
                .map(|(name, value)| (name, '=', value))
                .or_else(next)?;
            // Elsewhere `-p` is as often a password.
            let is_known = CHOOSING_FLAGS
                .split(',')
                .any(|known| known == name.trim_start_matches('-'))
                && (name != "-p" || run.tool() == "cargo");
            (is_known && !value.starts_with('-') && safe::is_plain_value(value))
                .then(|| format!("{name}{joint}{value}"))
        })
}
