//! The text of each word. A word is a number, and equal texts have equal numbers.

use std::collections::HashMap;
use std::rc::Rc;

use crate::error::{Error, Result};

/// The most bytes of text that one `print` or one message may build.
pub const MOST_TEXT: usize = 4 << 20;

/// The words that are known when a program is compiled.
pub struct FixedWords {
    texts: Vec<String>,
    numbers: HashMap<String, i64>,
}

impl FixedWords {
    pub fn new(texts: Vec<String>) -> Self {
        let numbers = texts.iter().cloned().zip(0..).collect();
        Self { texts, numbers }
    }
}

/// The fixed words, and after them those that are built for a `print` or a message.
pub struct Words<'a> {
    fixed: &'a FixedWords,
    built: Vec<Rc<str>>,
    built_numbers: HashMap<Rc<str>, i64>,
    built_bytes: usize,
    /// The texts that are being built, one after another, with the innermost last.
    draft: String,
    /// How many `print` calls are working out their arguments.
    open_prints: usize,
}

impl<'a> Words<'a> {
    pub fn new(fixed: &'a FixedWords) -> Self {
        Self {
            fixed,
            built: Vec::new(),
            built_numbers: HashMap::new(),
            built_bytes: 0,
            draft: String::new(),
            open_prints: 0,
        }
    }

    pub fn text(&self, word: i64) -> &str {
        match (word as usize).checked_sub(self.fixed.texts.len()) {
            Some(position) => self.built.get(position).map_or("", |text| text),
            None => &self.fixed.texts[word as usize],
        }
    }

    pub fn word(&mut self, text: &str) -> Result<i64> {
        let known = self.fixed.numbers.get(text);
        if let Some(&word) = known.or_else(|| self.built_numbers.get(text)) {
            return Ok(word);
        }
        self.built_bytes += text.len();
        check_text_size(self.built_bytes)?;
        let word = (self.fixed.texts.len() + self.built.len()) as i64;
        let text = Rc::<str>::from(text);
        self.built.push(text.clone());
        self.built_numbers.insert(text, word);
        Ok(word)
    }

    /// Starts a text, and returns the mark by which it is ended.
    pub fn begin_text(&self) -> i64 {
        self.draft.len() as i64
    }

    pub fn add_text(&mut self, word: i64) -> Result<()> {
        let mut draft = std::mem::take(&mut self.draft);
        draft.push_str(self.text(word));
        self.draft = draft;
        check_text_size(self.draft.len())
    }

    pub fn end_text(&mut self, mark: i64) -> Result<i64> {
        let text = self.draft.split_off(mark as usize);
        self.word(&text)
    }

    pub fn begin_print(&mut self) {
        self.open_prints += 1;
    }

    /// No built word outlasts the outermost `print`.
    pub fn end_print(&mut self) {
        self.open_prints -= 1;
        if self.open_prints == 0 {
            self.forget_built();
        }
    }

    pub fn forget_built(&mut self) {
        self.built.clear();
        self.built_numbers.clear();
        self.built_bytes = 0;
        self.draft.clear();
        self.open_prints = 0;
    }
}

pub fn check_text_size(bytes: usize) -> Result<()> {
    if bytes > MOST_TEXT {
        let message = format!("this builds more than {} MB of text", MOST_TEXT >> 20);
        return Err(Error::input(message).help("print less at a time"));
    }
    Ok(())
}
