//! Finds the items among tokens, at any depth: in modules, in `impl`s, in function bodies and in
//! macros.

use crate::{FileId, ItemId, Path, Symbol, Syntax, TokenId, TokenKind};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum ItemKind {
    Module,
    Function,
    /// A `const` or a `static`.
    Constant,
    /// A `struct` or a `union`.
    Struct,
    Enum,
    Alias,
    Trait,
    Impl,
    /// `extern "C" { ... }`.
    ExternBlock,
    ExternCrate,
    /// A `use`, or a branch of one such as `a::{b, c}`. Its children are more branches, `Import`s
    /// and `Glob`s.
    Use,
    Import,
    Glob,
    /// A `macro_rules!`, whose children are `Rule`s.
    Macro,
    /// What follows a `=>` in a `macro_rules!`.
    Rule,
    /// A call of a macro, even in an expression.
    Call,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Private,
    /// `pub(...)`.
    Restricted,
    Public,
}

pub struct Item {
    pub kind: ItemKind,
    pub file: FileId,
    /// From its first attribute on.
    pub tokens: Range<TokenId>,
    /// Its first token after any attributes, visibility and words such as `unsafe`.
    pub keyword: TokenId,
    pub visibility: Visibility,
    /// The name that it defines. In a macro, this may be a `$variable`.
    pub name: Option<Symbol>,
    /// What it imports or calls. A glob's has no `*`.
    pub path: Path,
    /// What is in its brackets, or for a constant or an alias, all after its name.
    pub body: Option<Range<TokenId>>,
    pub parent: Option<ItemId>,
    /// The items inside it, at any depth.
    pub descendants: Range<ItemId>,
}

impl Syntax {
    pub fn children(&self, item: ItemId) -> Vec<ItemId> {
        self.outermost(self.items[item].descendants.clone())
    }

    /// Those of `items` that are not inside another of them.
    pub fn outermost(&self, mut items: Range<ItemId>) -> Vec<ItemId> {
        let mut found = Vec::new();
        while !items.is_empty() {
            found.push(items.start);
            items.start = self.items[items.start].descendants.end;
        }
        found
    }

    /// The names of an enum's variants.
    pub fn variants(&self, item: ItemId) -> Vec<Symbol> {
        let mut names = Vec::new();
        let mut rest = self.items[item].body.clone().unwrap_or_default();
        while !rest.is_empty() {
            if self.is_name(rest.start) {
                names.push(self.tokens[rest.start].symbol);
            }
            rest.start = self.after(rest.start);
        }
        names
    }

    pub(crate) fn find_items(&mut self, mut tokens: Range<TokenId>, parent: Option<ItemId>) {
        while !tokens.is_empty() {
            match self.item_at(tokens.start, parent) {
                Some(item) => {
                    tokens.start = item.tokens.end;
                    self.add_item(item);
                }
                None => tokens.start += 1,
            }
        }
    }

    /// Adds an item, and then those inside it.
    pub(crate) fn add_item(&mut self, item: Item) {
        let id = self.items.len();
        let kind = item.kind;
        let body = item.body.clone().unwrap_or_default();
        self.items.push(item);
        if matches!(kind, ItemKind::Macro | ItemKind::Call) {
            for token in &mut self.tokens[body.clone()] {
                token.in_macro = true;
            }
        }
        match kind {
            ItemKind::Use => self.find_imports(body, id),
            ItemKind::Macro => self.find_rules(body, id),
            _ => self.find_items(body, Some(id)),
        }
        self.items[id].descendants = id + 1..self.items.len();
    }

    fn find_rules(&mut self, mut tokens: Range<TokenId>, parent: ItemId) {
        while !tokens.is_empty() {
            let at = tokens.start;
            tokens.start = self.after(at);
            if self.is(at - 1, "=>") && self.kind(at) == TokenKind::Open {
                let mut rule = self.blank_item(ItemKind::Rule, at..tokens.start, Some(parent));
                rule.body = Some(self.inside(at));
                self.add_item(rule);
            }
        }
    }

    pub(crate) fn blank_item(
        &self,
        kind: ItemKind,
        tokens: Range<TokenId>,
        parent: Option<ItemId>,
    ) -> Item {
        Item {
            kind,
            file: self.files.len(),
            keyword: tokens.start,
            tokens,
            visibility: Visibility::Private,
            name: None,
            path: Path::new(),
            body: None,
            parent,
            descendants: 0..0,
        }
    }

    fn item_at(&self, start: TokenId, parent: Option<ItemId>) -> Option<Item> {
        let (visibility, after_visibility) = self.visibility_at(self.after_attributes(start));
        let keyword = self.after_qualifiers(after_visibility);
        let mut item = self.blank_item(self.item_kind(keyword)?, start..start, parent);
        item.visibility = visibility;
        item.keyword = keyword;
        item.name = self.name_token(&item).map(|at| self.tokens[at].symbol);
        match item.kind {
            ItemKind::Macro => self.end_after_brackets(&mut item, keyword + 3),
            ItemKind::Call => {
                let (path, bang) = self.path_at(keyword);
                item.path = path;
                self.end_after_brackets(&mut item, bang + 1);
            }
            ItemKind::Use => self.end_at_semicolon(&mut item, keyword + 1),
            ItemKind::Constant | ItemKind::Alias => self.end_at_semicolon(&mut item, keyword + 2),
            ItemKind::ExternCrate => {
                item.path = vec![crate::Segment::Extern, self.segment(keyword + 2)?];
                self.end_at_semicolon(&mut item, keyword + 3);
            }
            _ => self.end_at_block(&mut item),
        }
        Some(item)
    }

    fn visibility_at(&self, at: TokenId) -> (Visibility, TokenId) {
        if !self.is(at, "pub") {
            (Visibility::Private, at)
        } else if self.is(at + 1, "(") {
            (Visibility::Restricted, self.after(at + 1))
        } else {
            (Visibility::Public, at + 1)
        }
    }

    fn after_qualifiers(&self, at: TokenId) -> TokenId {
        let after_abi = at + 1 + usize::from(self.kind(at + 1) == TokenKind::Quoted);
        match (self.text(at), self.text(at + 1)) {
            ("unsafe" | "async", _)
            | ("safe", "fn" | "static")
            | ("const", "fn" | "unsafe" | "async" | "extern") => self.after_qualifiers(at + 1),
            ("extern", _) if self.is(after_abi, "fn") => after_abi,
            _ => at,
        }
    }

    fn item_kind(&self, at: TokenId) -> Option<ItemKind> {
        let is_named = self.is_name(at + 1);
        if self.kind(at) != TokenKind::Keyword {
            return match self.text(at) {
                "union" if is_named && matches!(self.text(at + 2), "{" | "<") => {
                    Some(ItemKind::Struct)
                }
                "macro_rules" if self.is(at + 1, "!") && self.kind(at + 3) == TokenKind::Open => {
                    Some(ItemKind::Macro)
                }
                _ => self.is_call(at).then_some(ItemKind::Call),
            };
        }
        Some(match self.text(at) {
            "mod" if is_named => ItemKind::Module,
            "fn" if is_named => ItemKind::Function,
            "struct" if is_named => ItemKind::Struct,
            "enum" if is_named => ItemKind::Enum,
            "type" if is_named => ItemKind::Alias,
            "trait" if is_named => ItemKind::Trait,
            "const" | "static" if self.is(at + 2, ":") => ItemKind::Constant,
            "static" if matches!(self.text(at + 1), "mut" | "ref") => ItemKind::Constant,
            "impl" => ItemKind::Impl,
            "use" if !self.is(at + 1, "<") => ItemKind::Use,
            "extern" if self.is(at + 1, "crate") => ItemKind::ExternCrate,
            "extern" if self.is(at + 1, "{") || self.is(at + 2, "{") => ItemKind::ExternBlock,
            _ if self.is_call(at) => ItemKind::Call,
            _ => return None,
        })
    }

    fn name_token(&self, item: &Item) -> Option<TokenId> {
        let next = item.keyword + 1;
        let at = match item.kind {
            ItemKind::Impl | ItemKind::ExternBlock | ItemKind::Use | ItemKind::Call => return None,
            ItemKind::ExternCrate if self.is(next + 2, "as") => next + 3,
            ItemKind::ExternCrate | ItemKind::Macro => next + 1,
            ItemKind::Constant if matches!(self.text(next), "mut" | "ref") => next + 1,
            _ => next,
        };
        self.is_name(at).then_some(at)
    }

    fn end_after_brackets(&self, item: &mut Item, open: TokenId) {
        let after = self.after(open);
        item.body = Some(self.inside(open));
        item.tokens.end = after + usize::from(self.is(after, ";"));
    }

    fn end_at_semicolon(&self, item: &mut Item, body: TokenId) {
        let mut at = item.keyword;
        while !self.is_end(at) && !self.is(at, ";") {
            at = self.after(at);
        }
        item.body = Some(body.min(at)..at);
        item.tokens.end = at + usize::from(self.is(at, ";"));
    }

    /// Ends the item at a `;`, or with the first braces that are not a generic argument.
    fn end_at_block(&self, item: &mut Item) {
        let mut at = item.keyword + 1;
        let mut angles: usize = 0;
        while !self.is_end(at) && !self.follows_variable_body(at) {
            match self.text(at) {
                "<" => angles += 1,
                ">" => angles = angles.saturating_sub(1),
                "{" if angles == 0 => {
                    item.body = Some(self.inside(at));
                    at = self.after(at);
                    break;
                }
                ";" => {
                    at += 1;
                    break;
                }
                _ => {}
            }
            at = self.after(at);
        }
        item.tokens.end = at;
    }

    /// Whether this starts the next item in a rule such as `fn f() $body impl ...`.
    fn follows_variable_body(&self, at: TokenId) -> bool {
        self.kind(at - 1) == TokenKind::Variable
            && (matches!(self.text(at), "#" | "pub") || self.starts_definition(at))
    }

    fn starts_definition(&self, at: TokenId) -> bool {
        self.item_kind(at)
            .is_some_and(|kind| kind != ItemKind::Call)
    }
}
