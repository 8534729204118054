//! Shares out work on the current rayon pool. Each parallel iterator is a long compile, and once for each word,
//! so tasks that are not tiny all go through this one.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::error::Result;

pub fn threads() -> usize {
    rayon::current_num_threads()
}

/// Calls `work` with each number below `count`, until it fails. A thread that falls idle takes any task that is left.
pub fn each(count: usize, work: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
    (0..count).into_par_iter().with_max_len(1).try_for_each(work)
}

/// What `work` gives for each number below `count`, in order.
pub fn tabulate<R: Send + Sync>(count: usize, work: impl Fn(usize) -> Result<R> + Sync) -> Result<Vec<R>> {
    let results: Vec<OnceLock<R>> = (0..count).map(|_| OnceLock::new()).collect();
    each(count, &|index| work(index).map(|result| drop(results[index].set(result))))?;
    Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
}

/// What `work` gives for each of `items`, in order.
pub fn map<T: Sync, R: Send + Sync>(items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    tabulate(items.len(), |index| work(&items[index]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::error::Error;

    #[test]
    fn results_keep_their_order_and_a_failure_is_passed_on() {
        assert_eq!(tabulate(1000, Ok).unwrap(), Vec::from_iter(0..1000));
        assert!(tabulate(1000, |index| if index == 700 { Err(Error::failure("no")) } else { Ok(index) }).is_err());
    }
}
