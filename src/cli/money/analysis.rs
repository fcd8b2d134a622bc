//! A report, with the compactions and the plan that go with it.

use super::plan;
use crate::environment::Environment;
use crate::report::plan::{Plan, Step};
use crate::report::savings::{Compactions, Savings};
use crate::report::{Entry, Report, Scope};
use anyhow::Result;
use serde_json::{Value, json};

pub struct Analysis {
    pub report: Report,
    pub compactions: Compactions,
    pub plan: Plan,
    /// It is of all spending, so a scope that is narrowed has none.
    pub savings: Option<Savings>,
}

impl std::ops::Deref for Analysis {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.report
    }
}

impl Analysis {
    /// `also` sees each entry that is in the total.
    pub fn of(scope: &Scope, env: &Environment, also: impl FnMut(&Entry)) -> Result<Self> {
        let report = Report::of(scope, env, also)?;
        let plan = Plan::of(scope, env, &report.logs)?;
        Ok(Self {
            compactions: Compactions::of(scope, env, None),
            savings: plan.is_whole.then(|| Savings::of(scope, env)).flatten(),
            plan,
            report,
        })
    }

    pub fn to_json(&self, scope: &Scope) -> Value {
        let advice = |step: &Step| {
            let (text, command) = plan::advice(step, &self.plan, scope);
            json!({
                "topic": step.change.topic(),
                "amount": step.saving,
                "is_estimate": true,
                "text": text,
                "command": command,
            })
        };
        let mut report = self.report.to_json(scope);
        report["compactions"] = self.compactions.to_json();
        report["saved_by_te"] = json!(self.savings.as_ref().map(Savings::to_json));
        report["plan"] = plan::to_json(&self.plan, scope);
        report["advice"] = self.plan.steps.iter().map(advice).collect();
        report
    }
}
