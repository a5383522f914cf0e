//! The names that a macro call may define beside itself.
//!
//! ```text
//! macro_rules! walls { () => { const WALL: u8 = b'#'; } }      walls!();     WALL
//! macro_rules! unit { ($t:ident) => { struct $t; } }           unit!(Big);   any word in its arguments
//! macro_rules! zero { ($t:ty) => { impl Zero for $t {} } }     zero!(Big);   nothing
//! ```

use crate::bundle::expansion::{words, Expansion, Reach};
use crate::bundle::index::Index;
use crate::bundle::program::Program;
use xtask_syntax::{ItemId, ItemKind, Symbol, TokenId, TokenKind};

pub struct Made {
    pub names: Vec<Symbol>,
    /// Those of the traits that it makes. `None` if there is no telling.
    pub methods: Option<Vec<Symbol>>,
    /// Its `use` items, which can bring in any name.
    pub imports: Vec<ItemId>,
    /// One of its names may stand for any other type.
    pub has_alias: bool,
    /// It is a macro of std or of a registry's crate, such as `compile_error!`, and names nothing.
    pub is_unknown: bool,
}

impl Made {
    pub fn by(call: ItemId, index: &Index) -> Self {
        let program = index.program;
        let expansion = Expansion::of(call, Reach::Surface, index);
        let arguments = words(expansion.arguments(program).into_iter().flatten(), program);
        let mut made = Self {
            names: Vec::new(),
            methods: Some(Vec::new()),
            imports: Vec::new(),
            has_alias: false,
            is_unknown: false,
        };
        let mut unread = expansion.macros.clone();
        unread.push(call);
        while let Some(holder) = unread.pop() {
            for &item in &program.item(holder).children {
                made.add(item, &arguments, program);
                if matches!(
                    program.kind(item),
                    ItemKind::Rule | ItemKind::Call | ItemKind::ExternBlock
                ) {
                    unread.push(item);
                }
            }
        }
        made.names.sort();
        made.names.dedup();
        made.is_unknown = expansion.macros.is_empty() && made.names.is_empty();
        made
    }

    fn add(&mut self, id: ItemId, arguments: &[Symbol], program: &Program) {
        let item = program.item(id);
        match item.name {
            Some(name) if program.syntax.is_variable(name) => self.names.extend(arguments),
            name => self.names.extend(name),
        }
        match item.kind {
            ItemKind::Use | ItemKind::ExternCrate => self.imports.push(id),
            ItemKind::Alias => self.has_alias = true,
            ItemKind::Trait => self.add_methods(id, arguments, program),
            // A variable between its items can make an item of any words.
            ItemKind::Rule if has_variable(program.syntax.own_tokens(id), program) => {
                self.names.extend(arguments);
                self.names
                    .extend(words(program.syntax.own_tokens(id), program));
            }
            _ => {}
        }
    }

    fn add_methods(&mut self, holder: ItemId, arguments: &[Symbol], program: &Program) {
        let (Some(known), Some(more)) = (&mut self.methods, methods(holder, program)) else {
            self.methods = None;
            return;
        };
        known.extend(more);
        let item = program.item(holder);
        if has_variable(item.body.clone().unwrap_or(item.tokens.clone()), program) {
            known.extend(arguments);
        }
    }
}

/// The names in a trait or an `impl`. `None` if it calls a macro, which may add any.
pub fn methods(holder: ItemId, program: &Program) -> Option<Vec<Symbol>> {
    let mut names = Vec::new();
    for &member in &program.item(holder).children {
        if program.kind(member) == ItemKind::Call {
            return None;
        }
        names.extend(program.item(member).name);
    }
    Some(names)
}

fn has_variable(tokens: impl IntoIterator<Item = TokenId>, program: &Program) -> bool {
    let syntax = &program.syntax;
    let is_variable = |at| syntax.kind(at) == TokenKind::Variable && !syntax.is(at, "$crate");
    tokens.into_iter().any(is_variable)
}
