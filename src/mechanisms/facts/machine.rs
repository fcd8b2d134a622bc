//! What the caller can say about the machine and the checkout.

/// Each answer is `None` when there is no machine to ask.
pub trait Machine {
    fn has_program(&self, name: &str) -> Option<bool>;
    /// `path` is absolute, under `~/`, or from the checkout's root.
    fn has_path(&self, path: &str) -> Option<bool>;
}

pub struct NoMachine;

impl Machine for NoMachine {
    fn has_program(&self, _: &str) -> Option<bool> {
        None
    }

    fn has_path(&self, _: &str) -> Option<bool> {
        None
    }
}

/// For table tests: a machine with these programs and paths.
#[cfg(test)]
impl<const N: usize> Machine for [&str; N] {
    fn has_program(&self, name: &str) -> Option<bool> {
        Some(self.contains(&name))
    }

    fn has_path(&self, path: &str) -> Option<bool> {
        Some(path == "." || self.contains(&path.trim_start_matches("./")))
    }
}
