//! Where the macro of a bare call such as `debug!()` comes from.
//!
//! Choosing code can keep every macro of that name. But writing it must tell a library's macro from
//! the solution's and from std's, and so must the check on printing.

use super::index::Index;
use super::program::CrateId;
use std::collections::HashSet;
use xtask_syntax::{ItemId, ItemKind, Symbol};

/// In the order in which rustc looks.
#[derive(Clone, Copy, PartialEq)]
pub enum MacroOrigin {
    /// A `macro_rules!` stands above the call.
    Above,
    /// A `use` names it, or the call is in the root of the crate that exports it.
    Imported,
    Glob,
    /// That crate has it, and is linked by `#[macro_use] extern crate`.
    Linked(CrateId),
    /// It is std's macro of this name, or there is none.
    Std(Symbol),
}

impl Index<'_> {
    /// `site` is the call itself, or else the call that runs the macro which it is part of.
    pub fn macro_origin(&self, name: Symbol, call: ItemId, site: ItemId) -> MacroOrigin {
        if !self.macros_above(name, site).is_empty() || self.is_made_beside(name, call) {
            return MacroOrigin::Above;
        }
        self.imported_origin(name, call, site)
            .or_else(|| self.linked_origin(name, site))
            .unwrap_or(MacroOrigin::Std(name))
    }

    /// Whether the rule that has the call also defines the macro.
    fn is_made_beside(&self, name: Symbol, call: ItemId) -> bool {
        let program = self.program;
        let mut nearby = self.around(call, name).into_iter();
        nearby.any(|item| program.kind(item) == ItemKind::Macro && program.syntax.is_in_macro(item))
    }

    /// A call in a macro's rule sees the imports of that rule, and those of the site.
    fn imported_origin(&self, name: Symbol, call: ItemId, site: ItemId) -> Option<MacroOrigin> {
        let program = self.program;
        let mut imports = self.imports_around(call);
        imports.retain(|&import| program.syntax.is_in_macro(import));
        imports.extend(self.imports_around(site));
        let (named, others): (Vec<ItemId>, Vec<ItemId>) = imports
            .iter()
            .partition(|&&import| program.item(import).name == Some(name));
        if let Some(&import) = named.iter().find(|&&import| self.is_foreign_import(import)) {
            let original = program.item(import).target().unwrap_or(name);
            return Some(MacroOrigin::Std(original));
        }
        if self.exports(program.syntax.module_of(site), name) || self.lead_to_macro(named, name) {
            return Some(MacroOrigin::Imported);
        }
        self.lead_to_macro(others, name)
            .then_some(MacroOrigin::Glob)
    }

    /// Of several `#[macro_use] extern crate`s that have the macro, the last counts.
    fn linked_origin(&self, name: Symbol, site: ItemId) -> Option<MacroOrigin> {
        let crates = &self.program.crates;
        for link in crates[self.program.crate_of(site)].macro_links.iter().rev() {
            if !link.only.is_empty() && !link.only.contains(&name) {
                continue;
            }
            let root = crates[link.source].root;
            if self.exports(root, name) || self.lead_to_macro(self.imports_in(root, site), name) {
                return Some(MacroOrigin::Linked(link.source));
            }
        }
        None
    }

    /// The `macro_rules!` of this name that `site` can call with no import.
    pub fn macros_above(&self, name: Symbol, site: ItemId) -> Vec<ItemId> {
        let program = self.program;
        let mut found = self.macros(name);
        found.retain(|&definition| {
            let scope = program.macro_scope(definition);
            program.item(definition).name == Some(name)
                && program.syntax.is_inside(site, scope)
                && program.syntax.shares_block(definition, site)
                && program.place_in_crate(definition) < program.place_in_crate(site)
                && !program.is_off_on_the_judge(definition)
        });
        found
    }

    fn exports(&self, module: ItemId, name: Symbol) -> bool {
        let program = self.program;
        self.macros(name).into_iter().any(|definition| {
            program.crates[program.crate_of(definition)].root == module
                && program.item(definition).name == Some(name)
                && program.syntax.is_exported_macro(definition)
        })
    }

    /// Whether these imports and globs may bring in a macro of that name, rather than a function.
    fn lead_to_macro(&self, imports: Vec<ItemId>, name: Symbol) -> bool {
        let mut unread: Vec<(ItemId, Symbol)> = imports.into_iter().map(|id| (id, name)).collect();
        let mut seen: HashSet<(ItemId, Symbol)> = HashSet::new();
        while let Some((id, name)) = unread.pop() {
            let import = self.program.item(id);
            let (holder, wanted) = match import.path[..] {
                [.., holder] if import.kind == ItemKind::Glob => (holder, name),
                [.., holder, original] if import.name == Some(name) => (holder, original),
                [original] if import.name == Some(name) && !self.macros(original).is_empty() => {
                    return true
                }
                _ => continue,
            };
            for module in self.modules(holder, id) {
                if self.exports(module, wanted) {
                    return true;
                }
                let inner = self
                    .imports_in(module, id)
                    .into_iter()
                    .map(|inner| (inner, wanted));
                unread.extend(inner.filter(|&step| seen.insert(step)));
            }
        }
        false
    }

    /// Those that a word in the path of `import` may mean.
    fn modules(&self, word: Symbol, import: ItemId) -> Vec<ItemId> {
        let program = self.program;
        let mut found = match program.syntax.name(word) {
            "crate" | "$crate" => vec![program.crates[program.crate_of(import)].root],
            "self" | "super" => program.syntax.ancestors(import).collect(),
            _ => self.named(word),
        };
        found.retain(|&item| program.kind(item) == ItemKind::Module);
        found
    }

    fn imports_around(&self, place: ItemId) -> Vec<ItemId> {
        let syntax = &self.program.syntax;
        let scopes = syntax.scopes_of(place).into_iter();
        let imports = scopes.flat_map(|scope| self.imports_in(scope, place));
        imports
            .filter(|&id| syntax.shares_block(id, place))
            .collect()
    }

    /// The imports and globs of `scope` that `viewer` can see.
    fn imports_in(&self, scope: ItemId, viewer: ItemId) -> Vec<ItemId> {
        let mut found = self.program.syntax.imports_of(scope);
        found.retain(|&id| {
            self.program.is_visible(id, viewer) && !self.program.is_off_on_the_judge(id)
        });
        found
    }
}
