//! A set of a decision's options, by their indexes.

use crate::vector::members;

/// A decision may have this many options. It is the limit that the random numbers leave room for.
pub(crate) const MOST_OPTIONS: usize = crate::random::OPTIONS_WITH_OWN_LUCK;

const WORD_BITS: usize = u64::BITS as usize;

/// A bit set. It allocates nothing unless it holds an option beyond the first 64.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct OptionSet {
    first: u64,
    /// The bits of the later options. The last word is never 0.
    later: Vec<u64>,
}

impl OptionSet {
    /// Bit `i` of `bits` stands for option `i`.
    #[inline]
    pub fn from_bits(bits: impl Into<u64>) -> Self {
        Self {
            first: bits.into(),
            later: Vec::new(),
        }
    }

    pub fn only(option: usize) -> Self {
        Self::from_iter([option])
    }

    #[inline]
    pub fn contains(&self, option: usize) -> bool {
        let word = match option / WORD_BITS {
            0 => self.first,
            index => self.later.get(index - 1).copied().unwrap_or(0),
        };
        word >> (option % WORD_BITS) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.first == 0 && self.later.is_empty()
    }

    /// The one option, if there is exactly one.
    #[inline]
    pub fn single(&self) -> Option<usize> {
        let mut options = self.iter();
        let first = options.next()?;
        options.next().is_none().then_some(first)
    }

    /// The options, lowest first.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let mut bits = members(self.first);
        let mut words_read = 0;
        std::iter::from_fn(move || {
            loop {
                if let Some(bit) = bits.next() {
                    return Some(words_read * WORD_BITS + bit);
                }
                bits = members(*self.later.get(words_read)?);
                words_read += 1;
            }
        })
    }
}

impl Extend<usize> for OptionSet {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, options: I) {
        for option in options {
            let bit = 1 << (option % WORD_BITS);
            match option / WORD_BITS {
                0 => self.first |= bit,
                index => {
                    self.later.resize(self.later.len().max(index), 0);
                    self.later[index - 1] |= bit;
                }
            }
        }
    }
}

impl FromIterator<usize> for OptionSet {
    fn from_iter<I: IntoIterator<Item = usize>>(options: I) -> Self {
        let mut set = Self::default();
        set.extend(options);
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_holds_options_on_both_sides_of_each_word() {
        let options = [0, 7, 63, 64, 200, 1023];
        let set = OptionSet::from_iter(options);
        assert_eq!(Vec::from_iter(set.iter()), options);
        assert_eq!(
            Vec::from_iter((0..2000).filter(|&option| set.contains(option))),
            options
        );
        assert_eq!(set.single(), None);
        assert_eq!(OptionSet::only(200).single(), Some(200));
    }
}
