//! Which of the libraries' types and traits a part of an `impl`'s header may be.
//!
//! A name that its own scope defines or imports means just that. Any other name means everything of
//! that name, and a macro's variable means any of the arguments.

use super::catalog::Catalog;
use crate::bundle::expansion::Expansion;
use std::ops::Range;
use xtask_syntax::{ItemId, ItemKind, Symbol, Syntax, TokenId};

/// Past this many aliases, the search gives up.
const MOST_ALIASES: usize = 64;

/// The call that writes an `impl`.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub call: ItemId,
    pub expansion: &'a Expansion,
}

#[derive(Default)]
pub struct Meaning {
    /// The definitions that it may be or contain, and the calls that may make one.
    pub items: Vec<ItemId>,
    /// It may also be a type or a trait of std, or a generic parameter.
    may_be_foreign: bool,
    /// It may be a library's that is not among `items`.
    pub is_hidden: bool,
}

impl Meaning {
    /// Whether it cannot exist unless one of its `items` is kept.
    pub fn is_certain(&self) -> bool {
        !self.items.is_empty() && !self.may_be_foreign && !self.is_hidden
    }
}

pub struct Search<'a> {
    catalog: &'a Catalog<'a>,
    caller: Option<Caller<'a>>,
    /// Those that have been followed.
    aliases: Vec<ItemId>,
    found: Meaning,
}

impl<'a> Search<'a> {
    pub fn new(catalog: &'a Catalog<'a>, caller: Option<Caller<'a>>) -> Self {
        Self {
            catalog,
            caller,
            aliases: Vec::new(),
            found: Meaning::default(),
        }
    }

    /// `tokens` are in the header of the `impl` that `place` is.
    pub fn of_trait(mut self, tokens: Range<TokenId>, place: ItemId) -> Meaning {
        self.add_head_or_all(tokens, place);
        self.found
    }

    pub fn of_type(mut self, tokens: Range<TokenId>, place: ItemId) -> Meaning {
        self.add_type(tokens, place);
        self.found
    }

    /// `place` is the `impl` or the alias that the tokens are in.
    fn add_type(&mut self, mut tokens: Range<TokenId>, place: ItemId) {
        let syntax = self.catalog.syntax;
        while is_modifier(syntax.text(tokens.start)) {
            tokens.start += 1;
        }
        let head = syntax.tokens[tokens.start].symbol;
        let mut parameters = self.parameters(place).into_iter();
        // A macro's arguments may make a parameter of any name that the macro does not define.
        if parameters.any(|name| syntax.is_variable(name)) {
            self.found.may_be_foreign |= self.made_beside(place, head).is_empty();
        }
        self.add_head_or_all(tokens, place);
    }

    /// `Heap<Big>` is whatever `Heap` is, if that is a library's. `Vec<Big>` holds a `Big`.
    fn add_head_or_all(&mut self, tokens: Range<TokenId>, place: ItemId) {
        let syntax = self.catalog.syntax;
        let parameters = self.parameters(place);
        let names_an_item = |path: &[Symbol]| path.first().is_some_and(|n| !parameters.contains(n));
        let (head, after_head) = syntax.path_at(tokens.start);
        if names_an_item(&head) && !syntax.is(after_head, "!") {
            self.add_path(&head, place);
        } else {
            self.found.may_be_foreign = true;
        }
        if self.found.may_be_foreign {
            self.found.is_hidden |= is_computed(tokens.clone(), syntax);
            for path in syntax.paths(tokens) {
                if names_an_item(&path) {
                    self.add_path(&path, place);
                }
            }
        }
    }

    /// The generic parameters of an `impl` or an alias. A repetition counts as the variable `$`.
    fn parameters(&self, place: ItemId) -> Vec<Symbol> {
        let syntax = self.catalog.syntax;
        let item = &syntax.items[place];
        let open = item.keyword + 1 + usize::from(item.kind == ItemKind::Alias);
        if syntax.is(open, "$") {
            return vec![syntax.tokens[open].symbol];
        }
        if !syntax.is(open, "<") {
            return Vec::new();
        }
        let list = syntax.outermost(open + 1..syntax.after_generics(open));
        let starts = list.filter(|&at| !matches!(syntax.text(at - 1), ":" | "+" | "::" | "="));
        starts.map(|at| syntax.tokens[at].symbol).collect()
    }

    fn add_path(&mut self, path: &[Symbol], place: ItemId) {
        let syntax = self.catalog.syntax;
        let own = match *path {
            [name] => self.defined_nearby(place, name),
            _ => Vec::new(),
        };
        if !own.is_empty() {
            own.into_iter().for_each(|item| self.add_definition(item));
        } else if path.last().is_some_and(|&name| syntax.is_variable(name)) {
            self.add_arguments(place);
        } else {
            self.add_all_named(path, place);
        }
    }

    /// Names in a macro's rules are looked up where it is called.
    fn site_of(&self, place: ItemId) -> ItemId {
        match self.caller {
            Some(caller) if self.catalog.syntax.is_in_macro(place) => caller.call,
            _ => place,
        }
    }

    fn made_beside(&self, place: ItemId, name: Symbol) -> Vec<ItemId> {
        let mut found = self.catalog.index.around(place, name);
        found.retain(|&item| self.catalog.syntax.is_in_macro(item));
        found
    }

    fn defined_nearby(&self, place: ItemId, name: Symbol) -> Vec<ItemId> {
        let mut found = self.made_beside(place, name);
        if found.is_empty() {
            found.extend(self.catalog.index.around(self.site_of(place), name));
        }
        found.retain(|&item| self.catalog.syntax.items[item].kind != ItemKind::Macro);
        found
    }

    fn add_arguments(&mut self, place: ItemId) {
        let syntax = self.catalog.syntax;
        // A macro that a macro writes has the variables of two calls.
        let is_in_made_macro = |&made: &ItemId| syntax.is_inside(place, made);
        self.found.is_hidden |= self.catalog.index.made_macros.iter().any(is_in_made_macro);
        let Some(Caller { call, expansion }) = self.caller else {
            return;
        };
        for list in expansion.arguments(self.catalog.index.program) {
            let is_in_path = |at| syntax.is_segment(at) || matches!(syntax.text(at), "::" | ",");
            self.found.may_be_foreign |= !list.clone().all(is_in_path);
            self.found.is_hidden |= is_computed(list.clone(), syntax);
            for path in syntax.paths(list) {
                if !path.last().is_some_and(|&name| syntax.is_variable(name)) {
                    self.add_all_named(&path, call);
                }
            }
        }
    }

    fn add_all_named(&mut self, path: &[Symbol], place: ItemId) {
        let syntax = self.catalog.syntax;
        let Some(&name) = path.last().filter(|_| syntax.name(path[0]) != "std") else {
            self.found.may_be_foreign = true;
            return;
        };
        let mut types = self.catalog.definitions(name);
        types.retain(|&item| match syntax.items[item].kind {
            ItemKind::Type | ItemKind::Trait | ItemKind::Alias => true,
            // Half of all macro calls have a `usize` or a `From` among their arguments.
            ItemKind::Call => !self.catalog.prelude.contains(&name),
            _ => false,
        });
        self.found.may_be_foreign |= types.is_empty()
            || self.catalog.index.leads_out(path[0], place)
            || self.catalog.may_lead_out(path, self.site_of(place));
        for item in types {
            self.add_definition(item);
        }
    }

    fn add_definition(&mut self, id: ItemId) {
        let item = &self.catalog.syntax.items[id];
        match item.kind {
            ItemKind::Alias | ItemKind::Import => self.follow(id),
            ItemKind::Call if self.catalog.made[&id].has_alias => self.found.is_hidden = true,
            _ => self.found.items.push(self.site_of(id)),
        }
    }

    fn follow(&mut self, alias: ItemId) {
        let syntax = self.catalog.syntax;
        self.found.is_hidden |= self.aliases.len() >= MOST_ALIASES;
        if self.found.is_hidden || self.aliases.contains(&alias) {
            return;
        }
        self.aliases.push(alias);
        let item = &syntax.items[alias];
        let Some(body) = item.body.clone() else {
            return self.add_path(&item.path, alias);
        };
        match syntax
            .outermost(body.clone())
            .find(|&at| syntax.is(at, "="))
        {
            Some(sign) => self.add_type(sign + 1..body.end, alias),
            None => self.found.is_hidden = true,
        }
    }
}

fn is_modifier(text: &str) -> bool {
    matches!(text, "&" | "mut" | "dyn") || text.starts_with('\'')
}

/// Whether the tokens may have a type such as `<A as B>::C` or `make!()`.
fn is_computed(mut tokens: Range<TokenId>, syntax: &Syntax) -> bool {
    let has_as = syntax.contains(tokens.clone(), "as");
    tokens.any(|at| match syntax.text(at) {
        "::" => has_as && syntax.is(at - 1, ">"),
        "!" => syntax.is_name(at - 1),
        _ => false,
    })
}
