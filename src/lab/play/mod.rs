//! Games: how one is played, what is recorded of it, and where records are kept.

mod adjudication;
mod arena;
mod record;
mod sequential;
mod store;

pub use adjudication::adjudicate;
pub use arena::Arenas;
pub use record::{Record, Winner};
pub use sequential::Sequential;
pub use store::Stored;
pub use store::{MemoryStore, Store};
