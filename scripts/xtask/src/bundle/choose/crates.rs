//! Notices where kept code starts a path with the name of a crate.

use super::agenda::Fact;
use super::Chooser;
use crate::bundle::program::Extern;
use anyhow::{bail, Result};
use std::collections::{BTreeSet, HashMap};
use xtask_syntax::{Context, ItemId, ItemKind, Mention, Symbol};

/// The names of crates that kept code starts its paths with.
#[derive(Default)]
pub struct CrateNames {
    pub by_module: HashMap<ItemId, BTreeSet<Symbol>>,
    /// Those in macros' rules, which are looked up wherever the macro is called.
    pub in_macros: BTreeSet<Symbol>,
}

impl Chooser<'_> {
    pub(super) fn keep_crates_named(&mut self, mention: Mention, item: ItemId) -> Result<()> {
        let program = self.program;
        let syntax = &program.syntax;
        let Mention { name, at, .. } = mention;
        let is_module = |&item: &ItemId| program.kind(item) == ItemKind::Module;
        let is_absolute = syntax.is(at - 1, "::") && syntax.starts_path(at - 1);
        if !is_absolute && !syntax.starts_path(at) {
            return Ok(());
        }
        let definition = syntax.macro_around(item);
        let own_crate = program.crate_of(item);
        let users = match definition {
            Some(found) if syntax.is_exported_macro(found) => &program.crates[..],
            _ => &program.crates[own_crate..=own_crate],
        };
        for target in users.iter().filter_map(|user| user.externs.get(&name)) {
            if !is_absolute && self.index.around(item, name).iter().any(is_module) {
                continue;
            }
            match target {
                Extern::Library(library) => {
                    self.agenda.add(Fact::Kept(program.crates[*library].root))
                }
                Extern::Std => {}
                Extern::Unavailable(reason) if self.is_surely_a_crate(&mention) => {
                    let (place, name) = (program.location(at), syntax.name(name));
                    bail!("{place}: the crate `{name}` {reason}")
                }
                Extern::Unavailable(_) => continue,
            }
            let names = &mut self.crate_names;
            match definition {
                Some(_) => names.in_macros.insert(name),
                None => (names.by_module.entry(syntax.module_of(item)).or_default()).insert(name),
            };
        }
        Ok(())
    }

    /// As opposed to a variable among a macro's arguments, or a module of the same name.
    fn is_surely_a_crate(&self, &Mention { name, at, .. }: &Mention) -> bool {
        let syntax = &self.program.syntax;
        let mut namesakes = self.index.named(name).into_iter();
        (syntax.is(at + 1, "::") || syntax.tokens[at].context == Context::Code)
            && namesakes.all(|item| self.program.kind(item) != ItemKind::Module)
    }
}
