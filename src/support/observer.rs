//! Progress and warnings, on their way to whoever shows them.

/// Receives the progress of long work.
pub trait Observer: Sync {
    /// Play is about to start, with `done` of `total` games behind it.
    fn started(&self, _done: u64, _total: u64) {}
    /// `games` more games have been played, or found needless.
    fn advanced(&self, _games: u64) {}
    fn noted(&self, _note: &str) {}
    fn warned(&self, _warning: &str) {}
}

/// An observer that ignores everything.
impl Observer for () {}
