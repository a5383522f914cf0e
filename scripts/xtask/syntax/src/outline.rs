//! Finds the items among tokens, at any depth: in modules, in `impl`s, in function bodies and in
//! macros.

use crate::{Context, Item, ItemId, ItemKind, Syntax, TokenId, TokenKind};
use std::ops::Range;

impl Syntax {
    pub(crate) fn find_children(&mut self, parent: ItemId, features: &[String]) {
        let mut rest = self.items[parent].body.clone().unwrap_or_default();
        let kind = self.items[parent].kind;
        let is_real_module = kind == ItemKind::Module && !self.is_in_macro(parent);
        if is_real_module && self.is_disabled(&self.attributes(parent), features) {
            rest.start = self.after_inner_attributes(rest.start);
            if !rest.is_empty() {
                self.add(Item::blank(ItemKind::Disabled, rest, Some(parent)));
            }
            return;
        }
        while !rest.is_empty() {
            let found = match kind {
                ItemKind::Use => Some(self.branch_at(rest.clone(), parent)),
                ItemKind::Macro => self.rule_at(rest.start, parent),
                _ => self.item_at(rest.start, parent, features),
            };
            if let Some(item) = found {
                rest.start = item.tokens.end;
                self.add(item);
                self.find_children(self.items.len() - 1, features);
            } else if kind == ItemKind::Macro {
                rest.start = self.after(rest.start);
            } else {
                rest.start += 1;
            }
        }
    }

    fn add(&mut self, item: Item) {
        let id = self.items.len();
        if let Some(parent) = item.parent {
            self.items[parent].children.push(id);
        }
        self.tokens[item.tokens.start].item = Some(id);
        self.items.push(item);
    }

    /// The first of a list such as `a, b::*, c::{d as e}`, with the comma after it.
    fn branch_at(&self, list: Range<TokenId>, parent: ItemId) -> Item {
        let mut end = self.after(list.start);
        while end < list.end && !self.is(end - 1, ",") {
            end = self.after(end);
        }
        let mut item = Item::blank(ItemKind::Import, list.start..end, Some(parent));
        let (own_path, mut at) = self.path_at(list.start);
        item.is_private = self.items[parent].is_private;
        item.path = [self.items[parent].path.as_slice(), &own_path].concat();
        if item.path.len() > 1 && self.is(at - 1, "self") {
            item.path.pop();
        }
        at += usize::from(self.is(at, "::"));
        match self.text(at) {
            "*" => item.kind = ItemKind::Glob,
            "{" => {
                item.kind = ItemKind::Use;
                item.body = Some(self.inside(at));
            }
            "as" => item.name = self.is_name(at + 1).then(|| self.tokens[at + 1].symbol),
            _ => item.name = item.target(),
        }
        item
    }

    fn rule_at(&self, at: TokenId, parent: ItemId) -> Option<Item> {
        if !self.is(at - 1, "=>") || self.kind(at) != TokenKind::Open {
            return None;
        }
        let mut rule = Item::blank(ItemKind::Rule, at..self.after(at), Some(parent));
        rule.body = Some(self.inside(at));
        Some(rule)
    }

    fn item_at(&self, start: TokenId, parent: ItemId, features: &[String]) -> Option<Item> {
        let visibility = self.after_attributes(start);
        let keyword = self.after_qualifiers(visibility);
        let mut item = Item::blank(self.item_kind(keyword)?, start..start, Some(parent));
        item.is_private = !self.is(visibility, "pub");
        item.keyword = keyword;
        item.name = self.name_token(&item).map(|at| self.tokens[at].symbol);
        match (item.kind, self.text(keyword)) {
            (ItemKind::Macro, _) => self.end_after_brackets(&mut item, keyword + 3),
            (ItemKind::Call, _) => {
                let (path, bang) = self.path_at(keyword);
                item.path = path;
                self.end_after_brackets(&mut item, bang + 1);
            }
            (ItemKind::ExternCrate, _) => {
                item.path = self.path_at(keyword + 2).0;
                self.end_at_semicolon(&mut item, keyword + 3);
            }
            (_, "use") => self.end_at_semicolon(&mut item, keyword + 1),
            (_, "const" | "static" | "type") => self.end_at_semicolon(&mut item, keyword + 2),
            _ => self.end_at_block(&mut item),
        }
        if self.is_whole(&item, parent) && self.is_disabled(&self.attributes_at(start), features) {
            item = Item::blank(ItemKind::Disabled, item.tokens, Some(parent));
        }
        Some(item)
    }

    /// Whether its attributes apply to it alone. A call in a function may be just the start of an
    /// expression, and a macro may do anything with its text.
    fn is_whole(&self, item: &Item, parent: ItemId) -> bool {
        let is_in_function = self.items[parent].kind == ItemKind::Value;
        self.tokens[item.keyword].context == Context::Code
            && !(item.kind == ItemKind::Call && is_in_function)
    }

    fn after_qualifiers(&self, at: TokenId) -> TokenId {
        let after_abi = at + 1 + usize::from(self.kind(at + 1) == TokenKind::Literal);
        match (self.text(at), self.text(at + 1)) {
            ("pub", "(") => self.after_qualifiers(self.after(at + 1)),
            ("pub" | "unsafe" | "async", _)
            | ("safe", "fn" | "static")
            | ("const", "fn" | "unsafe" | "async" | "extern") => self.after_qualifiers(at + 1),
            ("extern", _) if self.is(after_abi, "fn") => after_abi,
            _ => at,
        }
    }

    fn item_kind(&self, at: TokenId) -> Option<ItemKind> {
        if self.is_call(at) {
            return Some(ItemKind::Call);
        }
        let is_named = self.is_name(at + 1);
        Some(match self.text(at) {
            "union" if is_named && matches!(self.text(at + 2), "{" | "<") => ItemKind::Type,
            "macro_rules" if self.is(at + 1, "!") && self.kind(at + 3) == TokenKind::Open => {
                ItemKind::Macro
            }
            _ if self.kind(at) != TokenKind::Keyword => return None,
            "mod" if is_named => ItemKind::Module,
            "fn" if is_named => ItemKind::Value,
            "const" | "static" if self.is(at + 2, ":") => ItemKind::Value,
            "static" if matches!(self.text(at + 1), "mut" | "ref") => ItemKind::Value,
            "struct" | "enum" if is_named => ItemKind::Type,
            "type" if is_named => ItemKind::Alias,
            "trait" if is_named => ItemKind::Trait,
            "impl" => ItemKind::Impl,
            "use" if !self.is(at + 1, "<") => ItemKind::Use,
            "extern" if self.is(at + 1, "crate") => ItemKind::ExternCrate,
            "extern" if self.is(at + 1, "{") || self.is(at + 2, "{") => ItemKind::ExternBlock,
            _ => return None,
        })
    }

    fn name_token(&self, item: &Item) -> Option<TokenId> {
        let next = item.keyword + 1;
        let at = match item.kind {
            ItemKind::Impl | ItemKind::ExternBlock | ItemKind::Use | ItemKind::Call => return None,
            ItemKind::ExternCrate if self.is(next + 2, "as") => next + 3,
            ItemKind::ExternCrate | ItemKind::Macro => next + 1,
            ItemKind::Value if matches!(self.text(next), "mut" | "ref") => next + 1,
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
        while !self.is_end(at) && !self.follows_variable_body(at) {
            match self.text(at) {
                "{" => {
                    item.body = Some(self.inside(at));
                    at = self.after(at);
                    break;
                }
                ";" => {
                    at += 1;
                    break;
                }
                _ => at = self.after_generics(at),
            }
        }
        item.tokens.end = at;
    }

    /// Whether this starts the next item in a rule such as `fn f() $body impl ...`.
    fn follows_variable_body(&self, at: TokenId) -> bool {
        let starts_definition = || !matches!(self.item_kind(at), None | Some(ItemKind::Call));
        self.kind(at - 1) == TokenKind::Variable
            && (matches!(self.text(at), "#" | "pub") || starts_definition())
    }
}
