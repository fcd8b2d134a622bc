//! A missing program is a fact about the machine, so repositories pool what they saw of it.

use super::fact::{Need, Remedy, Subject};
use super::learn::{Fact, LearnedFrom, Repair};
use super::teach::Choices;
use crate::call::vocabulary::tool_name;
use std::collections::BTreeMap;

const MAX_POOLED: usize = 40;

/// What a repository has to offer the others. A fact that its user forgot stays at home.
pub fn offers(facts: &[Fact], choices: &Choices) -> Vec<Fact> {
    let mut offered = Vec::new();
    for fact in facts {
        let Subject::Program(name) = &fact.subject else {
            continue;
        };
        let is_doubted = fact.life.confirmations == 0 || fact.life.contradictions > 0;
        if !is_doubted && !choices.forgotten.contains(&fact.subject.id()) {
            let mut fact = fact.clone();
            fact.repairs.retain(|repair| works_anywhere(name, repair));
            offered.push(fact);
        }
    }
    offered
}

/// Another name for the same program, as `python3` is. A launcher, a path or an install belongs to one project.
fn works_anywhere(program: &str, repair: &Repair) -> bool {
    let Remedy::Spelling(form) = &repair.remedy else {
        return false;
    };
    let [Need::Program(other)] = form.needs.as_slice() else {
        return false;
    };
    form.text.starts_with(other) && tool_name(other) == tool_name(program)
}

/// The facts that pass the usual gate on all the repositories' evidence together, the most often seen first.
pub fn pool(offered: impl IntoIterator<Item = Fact>) -> Vec<Fact> {
    let mut offered = Vec::from_iter(offered);
    offered.sort_by_key(|fact| fact.life.last_seen_ms);
    let mut pooled = BTreeMap::new();
    for fact in offered {
        let subject = fact.subject.clone();
        let all = pooled
            .entry(subject.key())
            .or_insert_with(|| Fact::new(subject));
        all.source = LearnedFrom::Machine;
        all.life.add(&fact.life);
        add_repairs(&mut all.repairs, fact.repairs);
    }
    let mut facts: Vec<Fact> = pooled
        .into_values()
        .filter(|fact| fact.life.passes_gate())
        .collect();
    facts.sort_by_key(|fact| std::cmp::Reverse(fact.life.confirmations));
    facts.truncate(MAX_POOLED);
    facts
}

fn add_repairs(all: &mut Vec<Repair>, more: Vec<Repair>) {
    for repair in more {
        match all.iter_mut().find(|known| known.remedy == repair.remedy) {
            Some(known) => {
                known.repaired += repair.repaired;
                known.worked += repair.worked;
            }
            None => all.push(repair),
        }
    }
    all.sort_by_key(|repair| std::cmp::Reverse((repair.repaired, repair.worked)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mechanisms::facts::fact::Form;
    use crate::mechanisms::facts::learn::adopt;
    use crate::mechanisms::facts::lifecycle::Evidence;

    fn missing(name: &str, confirmed: usize, contradicted: usize) -> Fact {
        let mut fact = Fact::new(Subject::Program(name.to_owned()));
        let confirmations = vec![Evidence::Confirmed; confirmed];
        for evidence in [confirmations, vec![Evidence::Contradicted; contradicted]].concat() {
            fact.life.update(evidence, 0, 2);
        }
        fact
    }

    fn pool_of(repositories: &[Fact]) -> Vec<Fact> {
        pool(offers(repositories, &Choices::default()))
    }

    #[test]
    fn four_sessions_anywhere_are_enough() {
        for (sessions, is_pooled) in [(&[4][..], true), (&[1, 1, 2], true), (&[1, 2], false)] {
            let facts: Vec<Fact> = sessions
                .iter()
                .map(|seen| missing("rg", *seen, 0))
                .collect();
            assert_eq!(
                pool_of(&facts).len(),
                usize::from(is_pooled),
                "{sessions:?}"
            );
        }
    }

    #[test]
    fn a_doubted_or_forgotten_fact_is_not_offered() {
        assert!(pool_of(&[missing("rg", 5, 1)]).is_empty());
        let fact = missing("rg", 5, 0);
        let mut choices = Choices::default();
        choices.forgotten.insert(fact.subject.id());
        assert!(offers(&[fact], &choices).is_empty());
    }

    #[test]
    fn a_repositorys_own_verdict_stands() {
        let pooled = pool_of(&[missing("rg", 9, 0)]);
        for (own, is_shared) in [
            (vec![], true),
            (vec![missing("rg", 1, 0)], true),
            (vec![missing("rg", 4, 0)], false),
            (vec![missing("rg", 1, 1)], false),
        ] {
            let mut facts = own.clone();
            adopt(&mut facts, pooled.clone());
            let is_pooled = facts[0].source == LearnedFrom::Machine;
            assert_eq!((facts.len(), is_pooled), (1, is_shared), "{own:?}");
        }
    }

    #[test]
    fn only_another_name_for_the_program_travels_with_it() {
        for (program, text, travels) in [
            ("python", "python3", true),
            ("python", "py -3", true),
            ("python", "uv run python", false),
            ("pytest", "python -m pytest", false),
        ] {
            let needs = vec![Need::Program(text.split(' ').next().unwrap().to_owned())];
            let text = text.to_owned();
            let repair = Repair {
                remedy: Remedy::Spelling(Form { text, needs }),
                repaired: 2,
                worked: 2,
            };
            assert_eq!(works_anywhere(program, &repair), travels, "{repair:?}");
        }
    }
}
