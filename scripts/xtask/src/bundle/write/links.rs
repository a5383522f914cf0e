//! Each library becomes a module at the submission's root. This names those modules, and brings
//! each into scope wherever Cargo would have had the crate.
//!
//! A module's own items hide a crate of the same name, and they hide a glob's names too. So the
//! crate comes in by a glob, from a tiny module that this file calls its door:
//!
//! ```text
//! mod solver { use crate::__door0::*; ... }
//! mod __door0 { pub use crate::common as common; }
//! ```

use crate::bundle::choose::Choice;
use crate::bundle::program::{CrateId, Extern, Program, SOLUTION, SOLUTION_ROOT};
use std::collections::BTreeSet;
use xtask_syntax::{ItemId, ItemKind, Symbol};

pub struct Links<'a> {
    program: &'a Program,
    choice: &'a Choice,
    /// For each crate, its module's name, if it is a library that is kept.
    modules: Vec<Option<String>>,
    /// What the doors import, such as `crate::common as common`.
    doors: Vec<String>,
}

impl<'a> Links<'a> {
    pub fn new(program: &'a Program, choice: &'a Choice) -> Self {
        let mut modules: Vec<Option<String>> = vec![None; program.crates.len()];
        for (id, krate) in program.crates.iter().enumerate() {
            if id != SOLUTION && choice.has(krate.root) {
                let mut name = preferred_name(id, program).to_owned();
                while !is_free(&name, id, program) || modules.contains(&Some(name.clone())) {
                    name.push('_');
                }
                modules[id] = Some(name);
            }
        }
        Self {
            program,
            choice,
            modules,
            doors: Vec::new(),
        }
    }

    /// The roots of the libraries that are kept, each with its module's name.
    pub fn libraries(&self) -> Vec<(ItemId, String)> {
        let crates = self.program.crates.iter().zip(&self.modules);
        crates
            .filter_map(|(krate, name)| Some((krate.root, name.clone()?)))
            .collect()
    }

    /// What a library's `crate` becomes. `None` for the solution, and for a library that is not
    /// kept.
    pub fn path_of(&self, krate: CrateId) -> Option<String> {
        Some(format!("crate::{}", self.modules[krate].as_ref()?))
    }

    /// What the name of another crate becomes in `user`.
    pub fn path_of_extern(&self, name: Symbol, user: CrateId) -> Option<String> {
        match self.program.crates[user].externs.get(&name)? {
            Extern::Library(library) => self.path_of(*library),
            Extern::Std => Some("::std".to_owned()),
            Extern::Unavailable(_) => None,
        }
    }

    /// The items that give a module the crates that it names.
    pub fn imports(&mut self, module: ItemId) -> String {
        let program = self.program;
        let named = &self.choice.crate_names;
        let mut symbols: BTreeSet<Symbol> = named.in_macros.clone();
        symbols.extend(named.by_module.get(&module).into_iter().flatten());
        let mut imports = String::new();
        for symbol in symbols {
            let name = program.syntax.name(symbol);
            let Some(path) = self.path_of_extern(symbol, program.crate_of(module)) else {
                continue;
            };
            if module == SOLUTION_ROOT && path == format!("crate::{name}") {
                continue;
            }
            let door = self.door(format!("{path} as {name}"));
            let visibility = if self.passes_on(module, symbol) {
                "pub "
            } else {
                ""
            };
            imports += &format!("#[allow(unused)] {visibility}use crate::__door{door}::*; ");
        }
        imports
    }

    fn door(&mut self, import: String) -> usize {
        let known = self.doors.iter().position(|door| *door == import);
        known.unwrap_or_else(|| {
            self.doors.push(import);
            self.doors.len() - 1
        })
    }

    /// Those that `imports` has used.
    pub fn doors(&self, attribute: &str) -> String {
        let mut text = String::new();
        for (number, import) in self.doors.iter().enumerate() {
            text += &format!("{attribute} mod __door{number} {{ pub use {import}; }} ");
        }
        text
    }

    /// Whether the module has a `pub use` of the crate itself, as a facade of small crates does.
    fn passes_on(&self, module: ItemId, krate: Symbol) -> bool {
        let program = self.program;
        program.syntax.imports_of(module).into_iter().any(|id| {
            let item = program.item(id);
            item.kind == ItemKind::Import && !item.is_private && item.path == [krate]
        })
    }
}

/// The name that the solution has for a library, or else the library's own.
fn preferred_name(library: CrateId, program: &Program) -> &str {
    let externs = program.crates[SOLUTION].externs.iter();
    let known = externs.filter(|(_, target)| **target == Extern::Library(library));
    let names = known.map(|(&name, _)| program.syntax.name(name));
    names.min().unwrap_or(&program.crates[library].name)
}

/// Whether a module of this name at the solution's root would neither clash with nor hide anything.
fn is_free(name: &str, library: CrateId, program: &Program) -> bool {
    let solution = &program.crates[SOLUTION];
    let Some(symbol) = program.syntax.symbol(name) else {
        return true;
    };
    if solution.externs.get(&symbol) != Some(&Extern::Library(library)) {
        return !program.syntax.contains(solution.tokens.clone(), name);
    }
    let mut namesakes = program
        .all_items()
        .filter(|&id| program.item(id).name == Some(symbol));
    // A glob may bring any library's module to the root.
    !namesakes.any(|id| program.crate_of(id) == SOLUTION || program.kind(id) == ItemKind::Module)
}
