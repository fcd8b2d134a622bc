//! Up to format 2, `te`'s own calls had a bill of their own. It is still counted, and nothing is added to it.

use crate::store::{Bill, Document, Store, file_stem};

impl Store {
    pub fn overhead(&self, session: &str) -> Document<Bill> {
        let name = file_stem(session) + ".overhead.json";
        Document::derived(self.root.join("spending").join(name))
    }
}

impl Bill {
    pub fn is_overhead(&self) -> bool {
        let first = self.spending.slots.first();
        first.is_some_and(|slot| slot.purpose.overhead_key().is_some())
    }
}
