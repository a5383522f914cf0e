//! What a macro call may expand to. No rule is matched: any rule may apply, and any variable may
//! stand for any argument.

use super::index::Index;
use super::program::Program;
use std::collections::BTreeMap;
use std::ops::Range;
use xtask_syntax::{ItemId, ItemKind, Symbol, TokenId, TokenKind};

/// For each call that is not itself in a macro.
pub type Expansions = BTreeMap<ItemId, Expansion>;

pub struct Expansion {
    /// The calls that fill variables: this one, and those in the rules that it reaches.
    pub calls: Vec<ItemId>,
    /// The `macro_rules!` that may run.
    pub macros: Vec<ItemId>,
}

/// How far to follow the calls in a macro's rules and arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only those that can put a name beside the first call.
    Surface,
    /// Those inside functions too.
    Everywhere,
}

pub fn expansions(index: &Index) -> Expansions {
    let program = index.program;
    let calls = program
        .all_items()
        .filter(|&item| program.kind(item) == ItemKind::Call && !program.syntax.is_in_macro(item));
    calls
        .map(|call| (call, Expansion::of(call, Reach::Everywhere, index)))
        .collect()
}

impl Expansion {
    pub fn of(call: ItemId, reach: Reach, index: &Index) -> Self {
        let program = index.program;
        let mut expansion = Self {
            calls: Vec::new(),
            macros: Vec::new(),
        };
        let mut unread = vec![call];
        while let Some(item) = unread.pop() {
            let kind = program.kind(item);
            if kind == ItemKind::Call {
                unread.extend(expansion.add_call(item, call, index));
            }
            let is_transparent = matches!(kind, ItemKind::Call | ItemKind::Macro | ItemKind::Rule);
            if reach == Reach::Everywhere || is_transparent {
                unread.extend(&program.item(item).children);
            }
        }
        expansion
    }

    /// Returns the macros that it is the first to reach. Their names are looked up at `site`.
    fn add_call(&mut self, call: ItemId, site: ItemId, index: &Index) -> Vec<ItemId> {
        let syntax = &index.program.syntax;
        let item = &syntax.items[call];
        let Some(name) = item.target() else {
            return Vec::new();
        };
        // Many modules have an `impl_ops!` of their own, which hides all the others.
        let mut reached = index.macros_above(name, site);
        let is_conditional = |&above: &ItemId| syntax.attribute(above, "cfg").is_some();
        if item.path.len() > 1 || reached.iter().all(is_conditional) {
            reached = index.macros(name);
        }
        if reached.is_empty() && index.program.stands_in_module(site) {
            reached.extend(&index.made_macros);
        }
        // It is one of std's, which make nothing of their arguments.
        if reached.is_empty() && !syntax.is_variable(name) {
            return Vec::new();
        }
        self.calls.push(call);
        if index.has_callbacks {
            for word in words(item.body.clone().unwrap_or_default(), index.program) {
                reached.extend(index.macros(word));
            }
        }
        reached.sort();
        reached.dedup();
        reached.retain(|new| !self.macros.contains(new));
        self.macros.extend(&reached);
        reached
    }

    /// The items of its arguments and of its rules, at any depth.
    pub fn all_items(&self, call: ItemId, program: &Program) -> Vec<ItemId> {
        let holders = self.macros.iter().copied().chain([call]);
        holders
            .flat_map(|holder| program.syntax.descendants(holder))
            .collect()
    }

    /// The lists of tokens that its variables are filled from.
    pub fn arguments(&self, program: &Program) -> Vec<Range<TokenId>> {
        let lists = self.calls.iter().map(|&call| &program.item(call).body);
        lists.flatten().cloned().collect()
    }
}

pub fn words(tokens: impl IntoIterator<Item = TokenId>, program: &Program) -> Vec<Symbol> {
    let tokens = tokens.into_iter().map(|at| &program.syntax.tokens[at]);
    let names = tokens.filter(|token| token.kind == TokenKind::Name);
    names.map(|token| token.symbol).collect()
}
