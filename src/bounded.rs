//! Lists that forget their oldest items.

pub fn keep_last<T>(list: &mut Vec<T>, limit: usize) {
    list.drain(..list.len().saturating_sub(limit));
}

pub fn push_bounded<T>(list: &mut Vec<T>, item: T, limit: usize) {
    list.push(item);
    keep_last(list, limit);
}
