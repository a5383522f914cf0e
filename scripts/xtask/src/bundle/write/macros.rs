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
//!     pub(crate) mod __macros { pub(crate) use super::debug::__macros::*; }
//!     pub(crate) use self::__macros::*;
//! }
//! ```
//!
//! In the other direction, the macros of the solution's root stay in scope in all that is written
//! below it.

use crate::bundle::choose::{Choice, MacroSource};
use crate::bundle::program::{ModuleId, Program, Role, SOLUTION, SOLUTION_ROOT};
use std::collections::BTreeSet;
use xtask_syntax::{Attribute, ItemId, ItemKind, Symbol};

pub struct Macros<'a> {
    program: &'a Program,
    choice: &'a Choice,
    /// The solution's macros that are still in scope at the end of its main file.
    leaking: Vec<ItemId>,
    /// For each module, its exported macros that are kept, and the `mod` items that lead to more.
    exports: Vec<BTreeSet<ItemId>>,
    /// Some macro reads doc comments, so those that are passed to macros have to stay.
    pub are_docs_read: bool,
}

impl<'a> Macros<'a> {
    pub fn new(program: &'a Program, choice: &'a Choice) -> Self {
        let mut macros = Self {
            program,
            choice,
            leaking: Vec::new(),
            exports: vec![BTreeSet::new(); program.modules.len()],
            are_docs_read: false,
        };
        for item in 0..program.places.len() {
            if choice.items[item] && program.kind(item) == ItemKind::Macro {
                macros.add(item);
            }
        }
        macros
    }

    fn add(&mut self, item: ItemId) {
        let program = self.program;
        self.are_docs_read |= program.syntax.may_read_docs(item);
        if program.crate_of(item) == SOLUTION {
            if program.role(item) == Role::Free
                && program.macro_scope(program.module_of(item)) == SOLUTION_ROOT
            {
                self.leaking.push(item);
            }
        } else if program.is_exported_macro(item) {
            let mut next = Some(item);
            while let Some(step) = next.filter(|&step| program.role(step) == Role::Free) {
                self.exports[program.module_of(step)].insert(step);
                next = program.modules[program.module_of(step)].declaration;
            }
        }
    }

    pub fn is_leaking(&self, name: Symbol) -> bool {
        self.leaking
            .iter()
            .any(|&item| self.program.item(item).name == Some(name))
    }

    /// Whether a module of the solution calls a macro that has the name of one defined after it.
    pub fn would_see_later_macro(&self, module: ModuleId) -> bool {
        let program = self.program;
        self.leaking.iter().any(|&item| {
            let callers = self
                .choice
                .callers
                .get(&item)
                .map_or(&[][..], Vec::as_slice);
            let is_later = match program.module_of(item) {
                SOLUTION_ROOT => Some(item) > program.modules[module].declaration,
                other => other > module,
            };
            is_later
                && callers
                    .iter()
                    .any(|&caller| program.is_within(caller, module))
        })
    }

    /// Gives the libraries back the macros of std that the solution has redefined.
    pub fn std_macros_restored(&self) -> String {
        let mut names: BTreeSet<&str> = BTreeSet::new();
        for (&(unit, name), &source) in &self.choice.macro_sources {
            if source == MacroSource::Std
                && self.program.crate_of(unit) != SOLUTION
                && self.is_leaking(name)
            {
                names.insert(self.program.syntax.name(name));
            }
        }
        let mut text = String::new();
        for name in names {
            let rule = format!("($($all:tt)*) => {{ ::std::{name}! {{ $($all)* }} }}");
            text += &format!("#[allow(unused)] macro_rules! {name} {{ {rule} }} ");
        }
        text
    }

    /// What ends a module, to hand its exported macros up.
    pub fn handed_up(&self, module: ModuleId) -> String {
        if self.exports[module].is_empty() {
            return String::new();
        }
        let program = self.program;
        let mut text = "pub(crate) mod __macros { ".to_owned();
        for &item in &self.exports[module] {
            let keyword = program.item(item).keyword;
            let path = match program.kind(item) {
                ItemKind::Macro => program.source_text(item, keyword + 2).to_owned(),
                _ => format!(
                    "super::{}::__macros::*",
                    program.source_text(item, keyword + 1)
                ),
            };
            text += &format!("{}pub(crate) use {path}; ", self.conditions(item));
        }
        text += "} ";
        if program.modules[module].parent.is_none() {
            text += "pub(crate) use self::__macros::*; ";
        }
        text
    }

    /// A copy of the item's `#[cfg]`s.
    fn conditions(&self, item: ItemId) -> String {
        let program = self.program;
        let mut attributes: Vec<Attribute> = program.syntax.attributes(item);
        if let Some(&module) = program.declared.get(&item) {
            attributes.extend(
                program
                    .syntax
                    .inner_attributes(program.modules[module].body.start),
            );
        }
        let features = &program.crates[program.crate_of(item)].features;
        let mut text = String::new();
        for attribute in attributes
            .into_iter()
            .filter(|attribute| attribute.name == "cfg")
        {
            text += "#[cfg(";
            let mut rest = attribute.arguments;
            while let Some(at) = rest.next() {
                if program.syntax.is(at, "feature")
                    && program.syntax.holds(at, features) == Some(true)
                {
                    text += "all()";
                    rest.start += 2;
                } else {
                    text += program.syntax.text(at);
                }
            }
            text += ")] ";
        }
        text
    }
}
