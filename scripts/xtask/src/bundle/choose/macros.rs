//! What a macro call may write, judged without running it: anything that is in any of its macro's
//! rules.

use super::names::{Names, Scope};
use crate::bundle::program::{Program, Role};
use std::collections::{HashMap, HashSet};
use xtask_syntax::{ItemId, ItemKind, Mention, Segment, Symbol, TokenKind, Usage};

/// Passing one of these to a macro does not define it.
const PRIMITIVES: [&str; 17] = [
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize", "f32",
    "f64", "bool", "char", "str",
];

#[derive(Default)]
pub struct Expansion {
    /// The items in the call's arguments, in its macro's rules, and in those of the macros that
    /// these call.
    pub items: Vec<Written>,
    /// The calls among all these whose arguments can fill in a `$variable`.
    pub calls: Vec<ItemId>,
    /// It runs a macro whose rules cannot be seen, as one that another macro makes.
    pub is_hidden: bool,
}

pub struct Written {
    pub item: ItemId,
    pub scope: Scope,
    /// Whether it lands where the call stands, rather than inside another item.
    pub is_outermost: bool,
}

/// What a call that stands as an item adds to its module.
#[derive(Default)]
pub struct Made {
    /// The members of the traits that it makes.
    pub trait_members: Vec<Symbol>,
    pub has_imports: bool,
    /// Some of its names may stand for types that are defined elsewhere.
    pub has_aliases: bool,
}

impl Expansion {
    pub fn of(call: ItemId, names: &mut Names) -> Self {
        let mut expansion = Self::default();
        let first = Written {
            item: call,
            scope: Scope {
                may_be_nested: true,
                ..names.scope_of(call)
            },
            is_outermost: true,
        };
        let mut pending: Vec<Written> = vec![first];
        let mut seen: HashSet<(ItemId, bool)> = HashSet::new();
        while let Some(written) = pending.pop() {
            let program = names.program;
            let kind = program.kind(written.item);
            if kind == ItemKind::Call {
                for definition in expansion.definitions(&written, names) {
                    let is_new = seen.insert((definition, written.is_outermost));
                    if is_new {
                        let macro_crate = program.crate_of(definition);
                        let scope = Scope {
                            macro_crate,
                            ..written.scope
                        };
                        add_children(
                            program,
                            definition,
                            scope,
                            written.is_outermost,
                            &mut pending,
                        );
                    }
                }
            }
            let is_transparent = matches!(
                kind,
                ItemKind::Call | ItemKind::Rule | ItemKind::Use | ItemKind::ExternBlock
            );
            add_children(
                program,
                written.item,
                written.scope,
                written.is_outermost && is_transparent,
                &mut pending,
            );
            expansion.items.push(written);
        }
        expansion
    }

    fn definitions(&mut self, call: &Written, names: &mut Names) -> Vec<ItemId> {
        let program = names.program;
        let path = program.called_path(program.unit_of(call.item), &program.item(call.item).path);
        let targets = names.trace(call.scope, &path, Usage::Call).meaning.items();
        let is_macro = |item: &ItemId| program.kind(*item) == ItemKind::Macro;
        let is_passed_in = matches!(path.last(), Some(Segment::Variable(_)));
        self.is_hidden |= call.is_outermost && (is_passed_in || !targets.iter().all(is_macro));
        if !targets.is_empty() {
            self.calls.push(call.item);
        }
        targets.into_iter().filter(is_macro).collect()
    }

    /// The names that it may define where it stands, each with the kind of item.
    pub fn names(&self, program: &Program) -> Vec<(Symbol, ItemKind)> {
        let mut found = Vec::new();
        for written in self.items.iter().filter(|written| written.is_outermost) {
            for name in self.possible_names(written.item, program) {
                let entry = (name, program.kind(written.item));
                if !found.contains(&entry) {
                    found.push(entry);
                }
            }
        }
        found
    }

    /// An item that a `$variable` names may get any word of the arguments for its name.
    fn possible_names(&self, item: ItemId, program: &Program) -> Vec<Symbol> {
        let syntax = &program.syntax;
        let Some(name) = program.item(item).name else {
            return Vec::new();
        };
        if !syntax.is_variable(name) {
            return vec![name];
        }
        let mut words = Vec::new();
        for path in self.argument_paths(program) {
            match path[..] {
                [Segment::Name(word)] if !PRIMITIVES.contains(&syntax.name(word)) => {
                    words.push(word)
                }
                _ => {}
            }
        }
        words
    }

    pub fn argument_paths(&self, program: &Program) -> Vec<Vec<Segment>> {
        let mut paths = Vec::new();
        for &call in &self.calls {
            for mention in program
                .syntax
                .mentions(program.item(call).body.clone().unwrap_or_default())
            {
                if let Mention::Path(path, Usage::Argument) = mention {
                    paths.push(path);
                }
            }
        }
        paths
    }

    fn argument_words(&self, program: &Program) -> Vec<Symbol> {
        let bodies = self
            .calls
            .iter()
            .filter_map(|&call| program.item(call).body.clone());
        let tokens = bodies.flatten().map(|at| &program.syntax.tokens[at]);
        let words = tokens.filter(|token| token.kind == TokenKind::Name);
        words.map(|token| token.symbol).collect()
    }

    fn made(&self, program: &Program) -> Made {
        let mut made = Made::default();
        for written in self.items.iter().filter(|written| written.is_outermost) {
            match program.kind(written.item) {
                ItemKind::Use => {
                    made.has_imports = true;
                    made.has_aliases = true;
                }
                ItemKind::Alias | ItemKind::Module => made.has_aliases = true,
                ItemKind::Trait => {
                    for member in program.syntax.children(written.item) {
                        made.trait_members.extend(program.item(member).name);
                    }
                    // Whole members can be passed in as tokens, so any word may name one.
                    made.trait_members.extend(self.argument_words(program));
                }
                _ => {}
            }
        }
        made
    }
}

fn add_children(
    program: &Program,
    parent: ItemId,
    scope: Scope,
    is_outermost: bool,
    pending: &mut Vec<Written>,
) {
    for item in program.syntax.children(parent) {
        pending.push(Written {
            item,
            scope,
            is_outermost,
        });
    }
}

/// Tells `names` what each call that stands as an item may define.
pub fn declare_made_names(names: &mut Names) -> HashMap<ItemId, Made> {
    let program = names.program;
    let mut all = HashMap::new();
    for module in &program.modules {
        for &call in &module.items {
            if program.kind(call) == ItemKind::Call && program.role(call) == Role::Free {
                let expansion = Expansion::of(call, names);
                for (name, kind) in expansion.names(program) {
                    if !is_taken(name, kind, call, names) {
                        names.declare_made(name, call, kind);
                    }
                }
                all.insert(call, expansion.made(program));
            }
        }
    }
    names.forget_meanings();
    all
}

/// Whether the module plainly has a type of this name, so that the call can only be using it.
fn is_taken(name: Symbol, kind: ItemKind, call: ItemId, names: &Names) -> bool {
    let program = names.program;
    let is_type = |kind: ItemKind| {
        matches!(
            kind,
            ItemKind::Struct | ItemKind::Enum | ItemKind::Trait | ItemKind::Alias
        )
    };
    let bindings = names.own_bindings(program.module_of(call), name);
    is_type(kind)
        && bindings.iter().any(|binding| {
            let other = program.kind(binding.item);
            names.is_certain(*binding) && (is_type(other) || other == ItemKind::Import)
        })
}
