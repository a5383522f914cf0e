//! The outline of Rust source, for the bundler: its tokens, the items that they form, and the names
//! that they mention.
//!
//! ```text
//! pub fn area(r: f64) -> f64 { use std::f64::consts::PI; PI * square!(r) }
//! '---------------------------------- Value -----------------------------'
//!                              '--------- Use ---------'      '-- Call -'
//! ```
//!
//! Expressions and types stay flat runs of tokens, so the inside of a macro is read like any other
//! code. Whether it is valid Rust is for rustc to judge.
//!
//! This is a crate of its own so that it can be optimised: it sees every byte of a library after
//! every edit.

mod attributes;
mod items;
pub mod literal;
mod mentions;
mod outline;
mod paths;
mod spacing;
mod symbols;
mod tokens;

pub use attributes::Attribute;
pub use items::{Item, ItemKind};
pub use mentions::{Mention, Usage};
pub use paths::Path;
pub use spacing::would_join;
pub use symbols::Symbol;
pub use tokens::{Context, Token, TokenKind, Tokens};

use std::ops::Range;

pub type FileId = usize;
pub type TokenId = usize;
pub type ItemId = usize;

/// How deeply brackets and modules may nest. What walks the items is recursive.
pub const DEEPEST_NESTING: usize = 256;

pub enum Unreadable {
    /// It is not made of Rust's tokens, or it leaves a bracket open.
    Malformed,
    TooDeep,
}

/// Any number of files, whose tokens and items are numbered together.
#[derive(Default)]
pub struct Syntax {
    pub texts: Vec<String>,
    pub tokens: Vec<Token>,
    pub items: Vec<Item>,
    symbols: symbols::Symbols,
}

impl Syntax {
    /// A crate's root module, which no file declares.
    pub fn add_root(&mut self) -> ItemId {
        self.items.push(Item::blank(ItemKind::Module, 0..0, None));
        self.items.len() - 1
    }

    /// Makes a file the body of `module`, in a crate that has these features on.
    pub fn add_file(&mut self, text: String, tokens: Tokens, module: ItemId, features: &[String]) {
        let edge = self.tokens.len();
        for mut token in tokens.0 {
            let source = &text[token.bytes.clone()];
            token.symbol = self.symbols.add(match token.kind {
                TokenKind::Name => source.strip_prefix("r#").unwrap_or(source),
                TokenKind::Edge => "",
                _ => source,
            });
            token.file = self.texts.len();
            token.partner += edge;
            self.tokens.push(token);
        }
        self.texts.push(text);
        self.items[module].body = Some(edge + 1..self.tokens.len() - 1);
        self.find_children(module, features);
    }

    /// The text of a token, without any `r#`. It is empty past the end of a file.
    pub fn text(&self, at: TokenId) -> &str {
        self.tokens
            .get(at)
            .map_or("", |token| self.name(token.symbol))
    }

    /// The text of a token as it is written.
    pub fn source(&self, at: TokenId) -> &str {
        let token = &self.tokens[at];
        &self.texts[token.file][token.bytes.clone()]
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

    pub fn contains(&self, tokens: Range<TokenId>, text: &str) -> bool {
        let wanted = self.symbol(text);
        let mut tokens = self.tokens[tokens].iter();
        tokens.any(|token| Some(token.symbol) == wanted)
    }

    /// The token after this one, or if it opens a bracket, after the one that closes it.
    pub fn after(&self, at: TokenId) -> TokenId {
        self.tokens[at].partner.max(at) + 1
    }

    /// What lies between an opening bracket and its partner.
    pub fn inside(&self, open: TokenId) -> Range<TokenId> {
        open + 1..self.tokens[open].partner
    }

    /// The opening bracket around a token. `None` at the top level of a file.
    pub fn bracket_around(&self, at: TokenId) -> Option<TokenId> {
        let mut open = at - 1;
        while !matches!(self.kind(open), TokenKind::Open | TokenKind::Edge) {
            open = self.tokens[open].partner - 1;
        }
        (self.kind(open) == TokenKind::Open).then_some(open)
    }

    pub fn kind(&self, at: TokenId) -> TokenKind {
        self.tokens
            .get(at)
            .map_or(TokenKind::Edge, |token| token.kind)
    }

    /// Whether this is a name, or in a macro, may become one.
    pub fn is_name(&self, at: TokenId) -> bool {
        matches!(self.kind(at), TokenKind::Name | TokenKind::Variable)
    }

    /// Whether there are no more tokens in these brackets, or in this file.
    fn is_end(&self, at: TokenId) -> bool {
        matches!(self.kind(at), TokenKind::Close | TokenKind::Edge)
    }
}
