//! What is wrong with a checkout's `.te.json`.

use crate::config::{CHECKOUT_KEYS, CheckoutProblem};
use crate::say;

pub fn problem(problem: &CheckoutProblem) -> String {
    match problem {
        CheckoutProblem::File(text) => say!("checkout-ignored", problem = text),
        CheckoutProblem::Forbidden { keys, more } => {
            let keys = Vec::from_iter(keys.iter().map(|key| format!("{key:?}"))).join(", ");
            say!(
                "checkout-forbidden",
                keys = keys,
                more = more,
                allowed = CHECKOUT_KEYS.join(", ")
            )
        }
        CheckoutProblem::RefusedFacts(refused) => {
            let numbers = Vec::from_iter(refused.iter().map(usize::to_string)).join(", ");
            say!(
                "checkout-refused-facts",
                numbers = numbers,
                count = refused.len()
            )
        }
        CheckoutProblem::MalformedFact { number, cause } => {
            say!("checkout-malformed-fact", number = number, cause = cause)
        }
        CheckoutProblem::TooManyFacts(most) => say!("checkout-too-many-facts", most = most),
    }
}
