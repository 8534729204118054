//! Evenly spaced samples of a sequence whose length is not known in advance.

/// Keeps at most `MOST` samples, and once the sequence is that long, at least half as many.
#[derive(Clone, Debug)]
pub struct Timeline<T, const MOST: usize> {
    pub samples: Vec<T>,
    stride: u64,
    steps: u64,
}

impl<T, const MOST: usize> Default for Timeline<T, MOST> {
    fn default() -> Self {
        Self { samples: Vec::new(), stride: 1, steps: 0 }
    }
}

impl<T, const MOST: usize> Timeline<T, MOST> {
    /// Takes one step, and calls `sample` only if this one is kept.
    pub fn advance(&mut self, sample: impl FnOnce() -> T) {
        self.steps += 1;
        if self.steps.is_multiple_of(self.stride) {
            self.samples.push(sample());
        }
        if self.samples.len() > MOST {
            self.samples = std::mem::take(&mut self.samples).into_iter().skip(1).step_by(2).collect();
            self.stride *= 2;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_stay_few_and_evenly_spaced() {
        let mut timeline = Timeline::<u64, 8>::default();
        (1..=100).for_each(|step| timeline.advance(|| step));
        assert_eq!(timeline.samples, [16, 32, 48, 64, 80, 96]);
    }
}
