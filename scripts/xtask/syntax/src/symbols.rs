//! Numbers for the texts of tokens, which are cheaper to keep and to compare.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl Symbol {
    /// Symbols are numbered from 0, with no gaps.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Default)]
pub struct Symbols {
    texts: Vec<String>,
    by_text: FxHashMap<String, Symbol>,
}

impl Symbols {
    pub fn add(&mut self, text: &str) -> Symbol {
        if let Some(known) = self.find(text) {
            return known;
        }
        let symbol = Symbol(self.texts.len() as u32);
        self.texts.push(text.to_owned());
        self.by_text.insert(text.to_owned(), symbol);
        symbol
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.by_text.get(text).copied()
    }

    pub fn text(&self, Symbol(index): Symbol) -> &str {
        &self.texts[index as usize]
    }
}
