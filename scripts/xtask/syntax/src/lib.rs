//! The outline of Rust source, for the bundler: its tokens, the items that they form, and the paths
//! that they mention.
//!
//! ```text
//! pub fn area(r: f64) -> f64 { use std::f64::consts::PI; PI * square!(r) }
//! '--------------------------------- Function ---------------------------'
//!                              '--------- Use ---------'      '-- Call -'
//! ```
//!
//! Expressions and types stay flat runs of tokens, so the inside of a macro is read like any other
//! code, and nothing but an open bracket, string or comment is an error. The rest is for rustc to
//! judge.
//!
//! This is a crate of its own so that it can be optimised: it sees every byte of a library after
//! every edit.

mod attributes;
mod headers;
mod imports;
mod items;
mod lexer;
pub mod literal;
mod paths;
mod symbols;

pub use attributes::Attribute;
pub use headers::Header;
pub use items::{Item, ItemKind, Visibility};
pub use lexer::{Token, TokenKind};
pub use paths::{Mention, Path, Segment, Usage};
pub use symbols::Symbol;

use std::ops::Range;

pub type FileId = usize;
pub type TokenId = usize;
pub type ItemId = usize;

pub struct File {
    pub text: String,
    /// Without the two [`TokenKind::Edge`]s around them.
    pub tokens: Range<TokenId>,
    pub items: Range<ItemId>,
}

/// A bracket, a string or a comment is not closed.
#[derive(Debug)]
pub struct Unbalanced;

/// Any number of files, whose tokens and items are numbered together.
#[derive(Default)]
pub struct Syntax {
    pub files: Vec<File>,
    pub tokens: Vec<Token>,
    /// Each comes just before those inside it.
    pub items: Vec<Item>,
    symbols: symbols::Symbols,
}

impl Syntax {
    pub fn add_file(&mut self, text: &str) -> Result<FileId, Unbalanced> {
        let first_token = self.tokens.len() + 1;
        lexer::lex(text, &mut self.tokens, &mut self.symbols)?;
        let tokens = first_token..self.tokens.len() - 1;
        let first_item = self.items.len();
        self.find_items(tokens.clone(), None);
        self.files.push(File {
            text: text.to_owned(),
            tokens,
            items: first_item..self.items.len(),
        });
        Ok(self.files.len() - 1)
    }

    /// The text of a token, without any `r#`. It is empty past the end of a file.
    pub fn text(&self, at: TokenId) -> &str {
        self.tokens
            .get(at)
            .map_or("", |token| self.name(token.symbol))
    }

    pub fn is(&self, at: TokenId, text: &str) -> bool {
        self.text(at) == text
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        self.symbols.text(symbol)
    }

    /// `None` if no file has such a token.
    pub fn symbol(&self, text: &str) -> Option<Symbol> {
        self.symbols.find(text)
    }

    pub fn is_variable(&self, name: Symbol) -> bool {
        self.name(name).starts_with('$')
    }

    pub fn contains(&self, tokens: Range<TokenId>, symbol: Symbol) -> bool {
        self.tokens[tokens]
            .iter()
            .any(|token| token.symbol == symbol)
    }

    /// The token after this one, or if it opens a bracket, after the one that closes it.
    pub fn after(&self, at: TokenId) -> TokenId {
        self.tokens[at].partner.max(at) + 1
    }

    /// What lies between an opening bracket and its partner.
    pub fn inside(&self, open: TokenId) -> Range<TokenId> {
        open + 1..self.tokens[open].partner
    }

    fn kind(&self, at: TokenId) -> TokenKind {
        self.tokens
            .get(at)
            .map_or(TokenKind::Edge, |token| token.kind)
    }

    /// Whether there are no more tokens in these brackets, or in this file.
    fn is_end(&self, at: TokenId) -> bool {
        matches!(self.kind(at), TokenKind::Close | TokenKind::Edge)
    }

    /// Whether this is a name, or in a macro, may become one.
    fn is_name(&self, at: TokenId) -> bool {
        matches!(self.kind(at), TokenKind::Name | TokenKind::Variable)
    }
}
