//! When an `impl` matters. Nothing names one, so it is kept as soon as code could tell that it is
//! missing:
//!
//! ```text
//! impl Readable for Point       once Readable and Point both are kept
//! impl Drop for Tree            once Tree is
//! impl<T: Ord> Sorted for T     once Sorted is. Bounds can hold without being named
//! impl Heap<Largest>            once Heap is. `Heap::new()` can infer Largest from this very `impl`
//! impl Mul<Big> for i64         once Big is. Rust demands a type of the library's own somewhere
//! impl Drop for $t              once a type among the macro's arguments is
//! impl Drop for <A as B>::C     always, for there is no telling
//! ```

use super::agenda::{Fact, Need};
use super::catalog::Catalog;
use super::meaning::{Caller, Search};
use std::ops::Range;
use xtask_syntax::{ItemId, Syntax, TokenId};

/// The parts of `impl<T> of for target where ...`.
struct Header {
    of: Option<Range<TokenId>>,
    target: Range<TokenId>,
}

impl Catalog<'_> {
    pub fn needs_of_impl(&self, item: ItemId, caller: Option<Caller>) -> Vec<Need> {
        let header = Header::of(item, self.syntax);
        let mut meanings = vec![Search::new(self, caller).of_type(header.target, item)];
        if let Some(of) = header.of {
            meanings.push(Search::new(self, caller).of_trait(of, item));
        }

        let certain = meanings.iter().filter(|meaning| meaning.is_certain());
        let needs: Vec<Need> = certain.map(|meaning| any_kept(&meaning.items)).collect();
        if !needs.is_empty() || meanings.iter().any(|meaning| meaning.is_hidden) {
            return needs;
        }
        let named: Vec<ItemId> = meanings.into_iter().flat_map(|m| m.items).collect();
        if named.is_empty() {
            return Vec::new();
        }
        vec![any_kept(&named)]
    }

    pub fn is_inherent(&self, item: ItemId) -> bool {
        Header::of(item, self.syntax).of.is_none()
    }

    /// std calls the methods of its own traits where no library shows it, so they all stay.
    pub fn may_lose_members(&self, item: ItemId) -> bool {
        let header = Header::of(item, self.syntax);
        match header.of {
            Some(of) => Search::new(self, None).of_trait(of, item).is_certain(),
            None => true,
        }
    }
}

impl Header {
    fn of(item: ItemId, syntax: &Syntax) -> Self {
        let item = &syntax.items[item];
        let first = item.keyword + 1;
        let start = if syntax.is(first, "<") {
            syntax.after_generics(first)
        } else {
            first
        };
        let limit = item.body.as_ref().map_or(item.tokens.end, |b| b.start - 1);
        let find = |word| {
            syntax
                .outermost(start..limit)
                .find(|&at| syntax.is(at, word))
        };
        let end = find("where").unwrap_or(limit);
        let keyword = find("for").filter(|&at| at < end);
        Self {
            of: keyword.map(|at| start..at),
            target: keyword.map_or(start, |at| at + 1)..end,
        }
    }
}

fn any_kept(items: &[ItemId]) -> Need {
    items.iter().map(|&item| Fact::Kept(item)).collect()
}
