//! The page's first words.

use crate::cli::money::document::{Block, html_prose};
use crate::cli::money::figures::{percent, tokens};
use crate::cli::output::short_id;
use crate::environment::Environment;
use crate::report::{By, Costliest, Highlights, Overview, Scope, Span};
use crate::say;
use chrono::Datelike;

/// What the period cost, and what cost most in it.
pub fn html(highlights: &Highlights, overview: &Overview, scope: &Scope) -> String {
    let lead = |text: String| format!("<p class=\"lead\">{}</p>", html_prose(&text));
    let this_month = Span::month_of(scope.today());
    let mut html = lead(match highlights.month {
        Some(month) => say!(
            "answer-month",
            bill = scope.bill_of(&highlights.total),
            is_current = month == this_month,
            month = month_name(month),
            place = scope.describe()
        ),
        None => overview.headline(scope),
    });
    if highlights.month.is_some_and(|month| month != this_month) {
        let nothing = say!("answer-nothing-this-month", month = month_name(this_month));
        html.insert_str(0, &Block::Line(nothing).html());
    }
    let item = |(by, costliest)| {
        let text = sentence(by, costliest, highlights, scope);
        format!("<li>{}</li>", html_prose(&text))
    };
    html += &format!(
        "<ul>{}</ul>",
        String::from_iter(highlights.costliest().map(item))
    );
    html
}

fn sentence(by: By, costliest: &Costliest, highlights: &Highlights, scope: &Scope) -> String {
    let whole = highlights.total.amount();
    let in_money = whole.cost.usd > 0.0;
    let name = match by {
        By::Session => say!(
            "session-of-repository",
            id = short_id(&costliest.name),
            repository = costliest.repository
        ),
        _ => costliest.name.clone(),
    };
    let kind = say!("column-by", by = by.key());
    let share = percent(costliest.amount.share_of(&whole));
    if !in_money {
        let tokens = tokens(costliest.amount.tokens);
        return say!("answer-busiest", kind = kind, name = name, tokens = tokens);
    }
    say!(
        "answer-costliest",
        kind = kind,
        name = name,
        cost = scope.price_of(&costliest.amount),
        share = share,
        is_month = highlights.month.is_some()
    )
}

fn month_name(month: Span) -> String {
    let day = month.first;
    say!(
        "month-of-year",
        month = day.month(),
        year = day.year().to_string()
    )
}

/// For a page with no spending on it.
pub fn what_to_do(scope: &Scope, env: &Environment) -> String {
    let is_narrowed = scope.is_dated() || scope.repository.is_some();
    let mut lines = Vec::new();
    if is_narrowed {
        lines.push(say!("empty-narrowed"));
    }
    if scope.is_from_exports() {
        lines.push(say!("empty-exports"));
    } else {
        lines.push(say!("logs-are-in", folder = env.dsh.sessions().display()));
        lines.push(say!("empty-logs"));
    }
    Block::Notes(lines).html()
}
