//! Every figure, computed once. The terminal, JSON, the page and the panel only show it.

mod analysis;
mod days;
mod highlights;
pub mod inputs;
mod overview;
pub mod plan;
mod repositories;
pub mod savings;
mod scope;
mod subtotals;
mod timeline;

pub use analysis::{PricedMiss, Report, logs};
pub use days::Span;
pub use highlights::{Costliest, Highlights};
pub use overview::Overview;
pub use repositories::{RepositoryUsage, repositories};
pub use scope::{Entry, Scope};
pub use subtotals::{By, Subtotal, Subtotals};
pub use timeline::Timeline;
