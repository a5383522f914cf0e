//! Each library becomes a module at the submission's root. This names those modules, and brings
//! each into scope wherever Cargo would have had the crate.

use crate::bundle::choose::{Choice, Names};
use crate::bundle::program::{CrateId, Extern, ModuleId, Program, SOLUTION, SOLUTION_ROOT};
use std::collections::BTreeSet;
use std::ops::Range;
use xtask_syntax::{ItemKind, Segment, Symbol, TokenId, Visibility};

pub struct Links<'a> {
    program: &'a Program,
    choice: &'a Choice,
    /// For each crate, its module's name, if it is a library that is kept.
    modules: Vec<Option<String>>,
}

impl<'a> Links<'a> {
    pub fn new<'p: 'a>(names: &mut Names<'p>, choice: &'a Choice) -> Self {
        let program = names.program;
        let mut modules: Vec<Option<String>> = vec![None; program.crates.len()];
        for (id, krate) in program.crates.iter().enumerate() {
            if id != SOLUTION && choice.modules[krate.root] {
                let mut name = preferred_name(id, program).to_owned();
                while !is_free(&name, id, names) || modules.contains(&Some(name.clone())) {
                    name.push('_');
                }
                modules[id] = Some(name);
            }
        }
        Self {
            program,
            choice,
            modules,
        }
    }

    /// The libraries that are kept, each with its module's name.
    pub fn libraries(&self) -> Vec<(CrateId, &str)> {
        let named = self.modules.iter().enumerate();
        named
            .filter_map(|(id, name)| Some((id, name.as_deref()?)))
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
    pub fn imports(&self, module: ModuleId, names: &Names) -> String {
        let mut symbols = self.choice.extern_names[module].clone();
        symbols.sort_by_key(|&symbol| self.program.syntax.name(symbol));
        let mut imports = String::new();
        for symbol in symbols {
            let name = self.program.syntax.name(symbol);
            let Some(path) = self.path_of_extern(symbol, self.program.modules[module].krate) else {
                continue;
            };
            let has_its_name = path == format!("crate::{name}");
            let import = if has_its_name {
                format!("use {path};")
            } else {
                format!("use {path} as {name};")
            };
            let visibility = if self.passes_on(module, symbol) {
                "pub "
            } else {
                ""
            };
            if !names.own_bindings(module, symbol).is_empty() {
                // The module binds the name too, as `use common::{self}` does. A glob cannot clash
                // with that.
                imports += &format!("#[allow(unused)] mod __{name} {{ pub {import} }} ");
                imports += &format!("#[allow(unused)] {visibility}use self::__{name}::*; ");
            } else if !(has_its_name && module == SOLUTION_ROOT) {
                imports += &format!("#[allow(unused)] {visibility}{import} ");
            }
        }
        imports
    }

    /// Whether the module has a `pub use` of the crate itself, as a facade of small crates does.
    fn passes_on(&self, module: ModuleId, krate: Symbol) -> bool {
        self.program.modules[module].items.iter().any(|&id| {
            let item = self.program.item(id);
            let path = item
                .path
                .strip_suffix(&[Segment::This])
                .unwrap_or(&item.path);
            item.kind == ItemKind::Import
                && item.visibility != Visibility::Private
                && path == [Segment::Name(krate)]
        })
    }

    /// The same for a module that stands in a macro, where all that can be told is which crates it names.
    pub fn imports_in_macro(&self, body: Range<TokenId>, user: CrateId) -> String {
        let syntax = &self.program.syntax;
        let mut imports: BTreeSet<String> = BTreeSet::new();
        for at in body.filter(|&at| syntax.is(at + 1, "::") && !syntax.is(at - 1, "::")) {
            if let Some(path) = self.path_of_extern(syntax.tokens[at].symbol, user) {
                imports.insert(format!(
                    "#[allow(unused)] use {path} as {}; ",
                    syntax.text(at)
                ));
            }
        }
        imports.into_iter().collect()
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
fn is_free(name: &str, library: CrateId, names: &mut Names) -> bool {
    let program = names.program;
    let solution = &program.crates[SOLUTION];
    let Some(symbol) = program.syntax.symbol(name) else {
        return true;
    };
    if solution.externs.get(&symbol) == Some(&Extern::Library(library)) {
        names.bindings(SOLUTION_ROOT, symbol).is_empty()
    } else {
        !program.syntax.contains(solution.tokens.clone(), symbol)
    }
}
