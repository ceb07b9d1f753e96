//! The program's words, and the sets of them that make the types of words.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::types::WordSetId;

/// Stands in a set for any text that is built at run time.
const BUILT: usize = usize::MAX;

#[derive(Default)]
pub struct WordSets {
    /// The text of each word.
    pub texts: Vec<String>,
    numbers: HashMap<String, usize>,
    sets: Vec<Rc<BTreeSet<usize>>>,
    set_ids: HashMap<Rc<BTreeSet<usize>>, WordSetId>,
}

impl WordSets {
    pub fn word(&mut self, text: &str) -> usize {
        if let Some(&word) = self.numbers.get(text) {
            return word;
        }
        self.numbers.insert(text.into(), self.texts.len());
        self.texts.push(text.into());
        self.texts.len() - 1
    }

    pub fn set_of(&mut self, words: impl IntoIterator<Item = usize>) -> WordSetId {
        let set = Rc::new(BTreeSet::from_iter(words));
        *self.set_ids.entry(set.clone()).or_insert_with(|| {
            self.sets.push(set);
            self.sets.len() - 1
        })
    }

    pub fn built(&mut self) -> WordSetId {
        self.set_of([BUILT])
    }

    pub fn union(&mut self, first: WordSetId, second: WordSetId) -> WordSetId {
        if first == second || self.sets[second].is_subset(&self.sets[first]) {
            return first;
        }
        let union = &*self.sets[first] | &*self.sets[second];
        self.set_of(union)
    }

    /// The set of the letters of a set's words.
    pub fn letters(&mut self, set: WordSetId) -> WordSetId {
        let letters: BTreeSet<char> = self.texts_of(set).flat_map(str::chars).collect();
        let mut words = Vec::from_iter(self.sets[set].get(&BUILT).copied());
        for letter in letters {
            words.push(self.word(letter.encode_utf8(&mut [0; 4])));
        }
        self.set_of(words)
    }

    pub fn texts_of(&self, set: WordSetId) -> impl Iterator<Item = &str> {
        let words = self.sets[set].iter();
        words.filter_map(|&word| self.texts.get(word).map(String::as_str))
    }

    /// The text of the set's word, if it has exactly one.
    pub fn only_text(&self, set: WordSetId) -> Option<&str> {
        self.texts_of(set)
            .next()
            .filter(|_| self.sets[set].len() == 1)
    }

    /// Whether a word of one set equals a word of the other, if the sets settle that.
    pub fn are_equal(&self, first: WordSetId, second: WordSetId) -> Option<bool> {
        let [first_words, second_words] = [&self.sets[first], &self.sets[second]];
        if first_words.contains(&BUILT) || second_words.contains(&BUILT) {
            None
        } else if first_words.is_disjoint(second_words) {
            Some(false)
        } else {
            (first == second && first_words.len() == 1).then_some(true)
        }
    }
}
