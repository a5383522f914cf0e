//! The tree of items, from a crate's root down to the macro calls in a function.

use crate::{Context, ItemId, Path, Symbol, Syntax, TokenId};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum ItemKind {
    Module,
    /// A function, a `const` or a `static`.
    Value,
    /// A `struct`, an `enum` or a `union`.
    Type,
    Alias,
    Trait,
    Impl,
    /// `extern "C" { ... }`.
    ExternBlock,
    ExternCrate,
    /// A `use`, or a branch of one such as `a::{b, c}`. Its children are more branches, `Import`s
    /// and `Glob`s, so that each can be left out on its own.
    Use,
    Import,
    Glob,
    /// A `macro_rules!`, whose children are `Rule`s.
    Macro,
    /// What follows a `=>` in a `macro_rules!`.
    Rule,
    /// A call of a macro, even in an expression.
    Call,
    /// Anything under a `cfg` that never holds in a submission, such as `test`.
    Disabled,
}

pub struct Item {
    pub kind: ItemKind,
    /// From its first attribute on.
    pub tokens: Range<TokenId>,
    /// Its first token after any attributes, visibility and words such as `unsafe`.
    pub keyword: TokenId,
    /// It has no `pub` of any kind.
    pub is_private: bool,
    /// The name that it defines. In a macro, this may be a `$variable`.
    pub name: Option<Symbol>,
    /// What it imports or calls. A glob's has no `*`, and `a::{self}` is `a`.
    pub path: Path,
    /// What is in its brackets, or for a constant or an alias, all after its name. A module's may
    /// be another file.
    pub body: Option<Range<TokenId>>,
    pub parent: Option<ItemId>,
    pub children: Vec<ItemId>,
}

impl Item {
    pub(crate) fn blank(kind: ItemKind, tokens: Range<TokenId>, parent: Option<ItemId>) -> Self {
        Self {
            kind,
            keyword: tokens.start,
            tokens,
            is_private: true,
            name: None,
            path: Path::new(),
            body: None,
            parent,
            children: Vec::new(),
        }
    }

    /// The name that an import or a call asks for.
    pub fn target(&self) -> Option<Symbol> {
        self.path.last().copied()
    }
}

impl Syntax {
    /// Its parent, that one's parent, and so on.
    pub fn ancestors(&self, item: ItemId) -> impl Iterator<Item = ItemId> + '_ {
        std::iter::successors(self.items[item].parent, |&inner| self.items[inner].parent)
    }

    /// The item itself, and then its ancestors.
    pub fn lineage(&self, item: ItemId) -> impl Iterator<Item = ItemId> + '_ {
        [item].into_iter().chain(self.ancestors(item))
    }

    pub fn is_inside(&self, inner: ItemId, outer: ItemId) -> bool {
        self.ancestors(inner).any(|ancestor| ancestor == outer)
    }

    /// The items inside it, at any depth.
    pub fn descendants(&self, item: ItemId) -> Vec<ItemId> {
        let mut found = self.items[item].children.clone();
        let mut next = 0;
        while next < found.len() {
            found.extend(&self.items[found[next]].children);
            next += 1;
        }
        found
    }

    /// The module, the function or the like that it stands in.
    pub fn scope_of(&self, item: ItemId) -> Option<ItemId> {
        self.ancestors(item)
            .find(|&outer| self.items[outer].kind != ItemKind::Use)
    }

    /// The scopes whose names it sees with no import, from the innermost to its module.
    pub fn scopes_of(&self, item: ItemId) -> Vec<ItemId> {
        let mut scopes = Vec::new();
        for outer in self.ancestors(item) {
            scopes.push(outer);
            if self.items[outer].kind == ItemKind::Module {
                break;
            }
        }
        scopes
    }

    /// Whether `place` is within the block of a function that `item` stands in, if there is one.
    pub fn shares_block(&self, item: ItemId, place: ItemId) -> bool {
        let scope = self.scope_of(item);
        if scope.map(|scope| self.items[scope].kind) != Some(ItemKind::Value) {
            return true;
        }
        let uses = self
            .ancestors(item)
            .take_while(|&outer| Some(outer) != scope);
        let statement = &self.items[uses.last().unwrap_or(item)];
        let block = self.bracket_around(statement.tokens.start);
        block.is_some_and(|open| self.inside(open).contains(&self.items[place].keyword))
    }

    /// The imports and globs that stand directly in it.
    pub fn imports_of(&self, scope: ItemId) -> Vec<ItemId> {
        let is_use = |item: &ItemId| self.items[*item].kind == ItemKind::Use;
        let uses = self.items[scope].children.iter().copied().filter(is_use);
        let branches = uses.flat_map(|tree| self.descendants(tree));
        branches.filter(|branch| !is_use(branch)).collect()
    }

    /// The module that it stands in. For a crate's root, that is the root itself.
    pub fn module_of(&self, item: ItemId) -> ItemId {
        self.scopes_of(item).pop().unwrap_or(item)
    }

    /// Whether it is in a macro's rules or arguments, where it is only text until the macro runs.
    pub fn is_in_macro(&self, item: ItemId) -> bool {
        self.tokens[self.items[item].keyword].context != Context::Code
    }

    /// The `macro_rules!` that it is part of.
    pub fn macro_around(&self, item: ItemId) -> Option<ItemId> {
        let macros = self
            .ancestors(item)
            .filter(|&outer| self.items[outer].kind == ItemKind::Macro);
        macros.last()
    }

    pub fn is_exported_macro(&self, item: ItemId) -> bool {
        self.items[item].kind == ItemKind::Macro
            && !self.is_in_macro(item)
            && self.attribute(item, "macro_export").is_some()
    }

    /// Its tokens that are part of none of its children. A module's own file is not among them.
    pub fn own_tokens(&self, item: ItemId) -> Vec<TokenId> {
        let mut own = Vec::new();
        let mut rest = self.items[item].tokens.clone();
        while let Some(at) = rest.next() {
            match self.tokens[at].item {
                Some(child) if child != item => rest.start = self.items[child].tokens.end,
                _ => own.push(at),
            }
        }
        own
    }
}
