//! Keeps the macros of different crates apart.
//!
//! `#[macro_export]` would put a library's macros in the solution's own root, so it is removed, and
//! they are handed up to the library's module instead. They travel in modules of their own, where
//! no function of the same name gets in the way:
//!
//! ```text
//! mod common {
//!     mod debug {
//!         macro_rules! debug { ... }
//!         pub(crate) mod __macros { pub(crate) use debug; }
//!     }
//!     pub(crate) mod __macros { pub(crate) use super::debug::__macros::debug; }
//!     pub(crate) use __macros::debug;
//! }
//! ```
//!
//! In the other direction, the macros of the solution's root leak into all that is written below.

use super::Writer;
use crate::bundle::choose::Choice;
use crate::bundle::macro_origin::MacroOrigin;
use crate::bundle::program::{CrateId, Program, SOLUTION, SOLUTION_ROOT};
use std::collections::BTreeSet;
use xtask_syntax::{ItemId, ItemKind, Symbol};

pub struct Macros {
    /// The libraries' exported macros that are kept.
    exported: Vec<ItemId>,
    /// The solution's macros that are still in scope at the end of its main file.
    leaking: BTreeSet<Symbol>,
}

impl Macros {
    pub fn new(program: &Program, choice: &Choice) -> Self {
        let mut macros = Self {
            exported: Vec::new(),
            leaking: BTreeSet::new(),
        };
        for id in program.all_items() {
            if program.kind(id) != ItemKind::Macro || !choice.has(id) {
                continue;
            }
            if program.crate_of(id) != SOLUTION {
                if program.syntax.is_exported_macro(id) {
                    macros.exported.push(id);
                }
            } else if program.macro_scope(id) == SOLUTION_ROOT || program.syntax.is_in_macro(id) {
                macros.leaking.extend(program.item(id).name);
            }
        }
        macros
    }
}

impl Writer<'_> {
    /// What ends a module, to hand its exported macros up.
    pub(super) fn macros_handed_up(&self, module: ItemId) -> String {
        let syntax = &self.program.syntax;
        let mut handed_up = String::new();
        let mut at_root = String::new();
        for &definition in &self.macros.exported {
            let route: Vec<ItemId> = syntax.lineage(definition).collect();
            let Some(steps) = route.iter().position(|&outer| outer == module) else {
                continue;
            };
            let conditions: String = route[..steps]
                .iter()
                .map(|&item| self.conditions(item))
                .collect();
            let name = syntax.source(syntax.items[definition].keyword + 2);
            let mut path = name.to_owned();
            if steps > 1 {
                let child = syntax.source(syntax.items[route[steps - 1]].keyword + 1);
                path = format!("super::{child}::__macros::{name}");
            }
            handed_up += &format!("{conditions}pub(crate) use {path};");
            if syntax.items[module].parent.is_none() {
                at_root += &format!("{conditions}pub(crate) use __macros::{name};");
            }
        }
        if handed_up.is_empty() {
            return handed_up;
        }
        format!("pub(crate) mod __macros{{{handed_up}}}{at_root}")
    }

    /// A copy of the item's `#[cfg]`s.
    fn conditions(&self, item: ItemId) -> String {
        let syntax = &self.program.syntax;
        let features = &self.program.crates[self.program.crate_of(item)].features;
        let mut text = String::new();
        for attribute in syntax.attributes(item) {
            if attribute.name != "cfg" {
                continue;
            }
            text += "#[cfg(";
            let mut rest = attribute.arguments;
            while let Some(at) = rest.next() {
                if syntax.is(at, "feature") && syntax.holds(at, features) == Some(true) {
                    text += "all()";
                    rest.start += 2;
                } else {
                    text += syntax.text(at);
                }
            }
            text += ")]";
        }
        text
    }

    /// Gives the libraries back the macros of std that the solution has redefined. For any other
    /// name, nothing calls what this defines.
    pub(super) fn std_macros_restored(&self) -> String {
        let program = self.program;
        let kept = program
            .library_items()
            .filter(|&item| self.choice.has(item));
        let calls = kept.filter(|&item| program.kind(item) == ItemKind::Call);
        let called: BTreeSet<Symbol> = calls
            .filter_map(|call| program.item(call).target())
            .collect();
        let mut text = String::new();
        for &name in self.macros.leaking.intersection(&called) {
            let name = program.syntax.name(name);
            let rule = format!("($($all:tt)*) => {{ ::std::{name}! {{ $($all)* }} }}");
            text += &format!("#[allow(unused)] macro_rules! {name} {{ {rule} }} ");
        }
        text
    }

    /// What makes a macro's bare name mean what it does under Cargo.
    pub(super) fn path_before_call(&self, call: ItemId) -> Option<String> {
        let program = self.program;
        let syntax = &program.syntax;
        let [name] = program.item(call).path[..] else {
            return None;
        };
        if self.has_local_inner_macros(call) {
            let own_crate = self.links.path_of(program.crate_of(call));
            return own_crate.filter(|_| !syntax.is_variable(name));
        }
        let has_links = program
            .crates
            .iter()
            .any(|krate| !krate.macro_links.is_empty());
        if has_links || self.macros.leaking.contains(&name) {
            self.path_for_every_site(name, call)
        } else {
            None
        }
    }

    /// In a `#[macro_export(local_inner_macros)]`, `name!` means `$crate::name!`.
    fn has_local_inner_macros(&self, call: ItemId) -> bool {
        let syntax = &self.program.syntax;
        let exported = syntax
            .macro_around(call)
            .filter(|&outer| syntax.is_exported_macro(outer));
        let export = exported.and_then(|definition| syntax.attribute(definition, "macro_export"));
        export.is_some_and(|export| syntax.contains(export.arguments, "local_inner_macros"))
    }

    /// One path in a macro's rules must serve all of that macro's callers.
    fn path_for_every_site(&self, name: Symbol, call: ItemId) -> Option<String> {
        let program = self.program;
        let is_leaking = self.macros.leaking.contains(&name);
        let mut path = None;
        for site in self.sites_of(call) {
            let is_in_library = program.crate_of(site) != SOLUTION;
            match self.index.macro_origin(name, call, site) {
                MacroOrigin::Above | MacroOrigin::Std(_) => return None,
                MacroOrigin::Linked(source) => path = self.links.path_of(source),
                // It would be ambiguous with the solution's macro of the same name.
                MacroOrigin::Imported | MacroOrigin::Glob if is_leaking && is_in_library => {
                    path.get_or_insert("self".to_owned());
                }
                MacroOrigin::Imported | MacroOrigin::Glob => {}
            }
        }
        path
    }

    /// The calls whose expansion an item is part of. If it is in no macro, that is the item itself.
    pub(super) fn sites_of(&self, item: ItemId) -> Vec<ItemId> {
        let Some(definition) = self.program.syntax.macro_around(item) else {
            return vec![item];
        };
        let mut sites = Vec::new();
        for (&call, expansion) in self.expansions {
            if self.choice.has(call) && expansion.macros.contains(&definition) {
                sites.push(call);
            }
        }
        sites
    }

    /// The crates that `crate` and features refer to. In an exported macro, those are its callers.
    pub(super) fn crates_that_run(&self, item: ItemId) -> BTreeSet<CrateId> {
        let program = self.program;
        let sites = match program.syntax.macro_around(item) {
            Some(definition) if program.syntax.is_exported_macro(definition) => self.sites_of(item),
            _ => vec![item],
        };
        sites.iter().map(|&site| program.crate_of(site)).collect()
    }
}
