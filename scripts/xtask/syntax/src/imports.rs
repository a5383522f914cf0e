//! Reads the tree of a `use` as items, so that each branch can be kept or cut on its own.

use crate::{ItemId, ItemKind, Segment, Syntax, TokenId};
use std::ops::Range;

impl Syntax {
    /// `tokens` is a list such as `a, b::*, c::{d as e}`. A branch includes the comma after it.
    pub(crate) fn find_imports(&mut self, tokens: Range<TokenId>, parent: ItemId) {
        let mut start = tokens.start;
        let mut at = start;
        while at < tokens.end {
            let is_comma = self.is(at, ",");
            at = self.after(at);
            if is_comma || at == tokens.end {
                self.add_branch(start..at, parent);
                start = at;
            }
        }
    }

    fn add_branch(&mut self, tokens: Range<TokenId>, parent: ItemId) {
        let (own_path, mut at) = self.path_at(tokens.start);
        let mut item = self.blank_item(ItemKind::Import, tokens, Some(parent));
        item.visibility = self.items[parent].visibility;
        item.path = [self.items[parent].path.as_slice(), &own_path].concat();
        at += usize::from(self.is(at, "::"));
        match self.text(at) {
            "*" => item.kind = ItemKind::Glob,
            "{" => {
                item.kind = ItemKind::Use;
                item.body = Some(self.inside(at));
            }
            "as" => item.name = self.is_name(at + 1).then(|| self.tokens[at + 1].symbol),
            _ => {
                if let [.., Segment::Name(name)] | [.., Segment::Name(name), Segment::This] =
                    item.path[..]
                {
                    item.name = Some(name);
                }
            }
        }
        self.add_item(item);
    }
}
