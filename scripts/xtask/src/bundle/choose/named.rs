//! When each item of a module is needed, once the module can be reached.

use super::agenda::{Fact, Need};
use super::Chooser;
use crate::bundle::expansion::words;
use xtask_syntax::{ItemId, ItemKind, Symbol, Usage};

const AS_TYPE: &[Usage] = &[Usage::Plain, Usage::Prefix];
const AS_ANYTHING: &[Usage] = &[Usage::Plain, Usage::Prefix, Usage::Call];

impl Chooser<'_> {
    pub(super) fn watch_children(&mut self, holder: ItemId) {
        for &child in &self.program.item(holder).children {
            match self.program.kind(child) {
                ItemKind::Module => self.watch_module(child),
                ItemKind::Use => self.watch_children(child),
                ItemKind::Glob => self.watch_glob(child),
                ItemKind::Import => self.keep_when(child, self.need_for_import(child)),
                ItemKind::Call => self.watch_call(child),
                ItemKind::ExternBlock => self.watch_extern_block(child),
                ItemKind::Value => self.keep_when_named(child, &[Usage::Plain]),
                ItemKind::Type | ItemKind::Alias | ItemKind::Trait | ItemKind::ExternCrate => {
                    self.keep_when_named(child, AS_TYPE)
                }
                // These do not depend on their module, and `unnamed` watches them.
                ItemKind::Impl | ItemKind::Macro | ItemKind::Rule | ItemKind::Disabled => {}
            }
        }
    }

    fn keep_when_named(&mut self, item: ItemId, usages: &[Usage]) {
        let name = self.program.item(item).name;
        self.keep_when(item, Some(any_occurs(name, usages)));
    }

    /// With no need, the item is kept as soon as kept code could see it.
    fn keep_when(&mut self, item: ItemId, need: Option<Need>) {
        let mut needs = self.needs_to_be_seen(item);
        needs.extend(need);
        self.agenda.add_when(needs, Fact::Kept(item));
    }

    /// Only code in its own module, or below that, sees a private item.
    fn needs_to_be_seen(&self, item: ItemId) -> Vec<Need> {
        if self.program.item(item).is_private {
            vec![vec![Fact::HasCode(self.program.syntax.module_of(item))]]
        } else {
            Vec::new()
        }
    }

    fn watch_module(&mut self, module: ItemId) {
        let Some(name) = self.program.item(module).name else {
            return;
        };
        let is_named = vec![Fact::Occurs(name, Usage::Prefix)];
        self.agenda.add_when(vec![is_named], Fact::Kept(module));
        let is_in_glob = vec![Fact::InGlob(name)];
        self.agenda
            .add_when(vec![is_in_glob], Fact::Reachable(module));
    }

    fn watch_extern_block(&mut self, block: ItemId) {
        let tokens = self.program.item(block).tokens.clone();
        let is_named = any_occurs(words(tokens, self.program), &[Usage::Plain]);
        self.agenda.add_when(vec![is_named], Fact::Kept(block));
    }

    /// A trait of std is used without being named, so what may be one waits for nothing.
    fn need_for_import(&self, import: ItemId) -> Option<Need> {
        let item = self.program.item(import);
        let target = item.target()?;
        if self.catalog.may_import_foreign(import) {
            return None;
        }
        Some(any_occurs(
            item.name.into_iter().chain([target]),
            AS_ANYTHING,
        ))
    }

    /// A glob opens its modules at once, but is kept only when there is something to import. So a
    /// root with `pub use dsu::*` adds nothing to a solution that needs nothing from `dsu`.
    fn watch_glob(&mut self, glob: ItemId) {
        for &name in &self.program.item(glob).path {
            let needs = self.needs_to_be_seen(glob);
            self.agenda.add_when(needs, Fact::InGlob(name));
        }
        self.keep_when(glob, self.need_for_glob(glob));
    }

    /// `None` if there is no telling what it imports.
    fn need_for_glob(&self, glob: ItemId) -> Option<Need> {
        let target = self.program.item(glob).target()?;
        if self.catalog.may_import_foreign(glob) {
            return None;
        }
        let mut need = Need::new();
        for source in self.catalog.definitions(target) {
            let item = self.program.item(source);
            match item.kind {
                ItemKind::Module => need.push(Fact::Kept(source)),
                ItemKind::Type => {
                    let variants = words(item.body.clone().unwrap_or_default(), self.program);
                    need.extend(any_occurs(variants, &[Usage::Plain]));
                }
                ItemKind::Alias | ItemKind::Call => return None,
                _ => {}
            }
        }
        Some(need).filter(|need| !need.is_empty())
    }

    /// A name in a glob's path may be that of a crate, or stand for a longer path.
    pub(super) fn follow_glob(&mut self, name: Symbol) {
        for source in self.index.named(name) {
            if self.program.item(source).parent.is_none() {
                self.agenda.add(Fact::Reachable(source));
            }
        }
        for &import in self.index.imports(name) {
            for &earlier in &self.program.item(import).path {
                self.agenda.add(Fact::InGlob(earlier));
            }
        }
    }

    fn watch_call(&mut self, call: ItemId) {
        let module = self.program.syntax.module_of(call);
        let made = &self.catalog.made[&call];
        let mut need = any_occurs(made.names.iter().copied(), AS_ANYTHING);
        need.extend(made.names.iter().map(|&name| Fact::InGlob(name)));
        if made.is_unknown || !made.imports.is_empty() {
            need.push(Fact::HasCode(module));
        }
        if made
            .imports
            .iter()
            .any(|&import| !self.program.item(import).is_private)
        {
            need.push(Fact::Reachable(module));
        }
        self.agenda.add_when(vec![need], Fact::Kept(call));
    }
}

pub fn any_occurs(names: impl IntoIterator<Item = Symbol>, usages: &[Usage]) -> Need {
    let mut need = Need::new();
    for name in names {
        need.extend(usages.iter().map(|&usage| Fact::Occurs(name, usage)));
    }
    need
}
